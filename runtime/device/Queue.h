#ifndef CUKE_RUNTIME_DEVICE_QUEUE_H
#define CUKE_RUNTIME_DEVICE_QUEUE_H

#include "runtime/device/MemoryPool.h"
#include "runtime/device/Platform.h"
#include <functional>
#include <span>

namespace cuke::runtime::device {

/// A stream, and the pinned buffers through which its copies go. The host fills
/// or empties one buffer while the device is at the other. One session uses it
/// at a time.
class Queue {
public:
  /// The host works on parts of this size, each on one thread.
  static constexpr Address PartSize = 256 << 10;

  /// Bytes to copy, by the addresses that the caller knows them by.
  struct Part {
    Range Bytes;
    Address OnDevice;
    char *Staged;
  };
  using Parts = std::vector<Part>;

  /// Adds \p Bytes, cut at the multiples of PartSize.
  static void addParts(Parts &To, Range Bytes, Address OnDevice);

  /// Takes \p Users, or if that is null a stream of its own.
  void begin(Stream Users);
  Stream stream() const { return Current; }

  /// \p Fill writes each batch of parts to where they are staged.
  void upload(Parts All, const std::function<void(std::span<Part>)> &Fill);
  /// \p Drain reads each batch. When the last has come, the stream is idle.
  void download(Parts All,
                const std::function<void(std::span<Part>, bool Last)> &Drain);
  void upload(Address To, const void *From, Address Size);
  void download(void *To, Address From, Address Size);

  /// These take the parts' own addresses for where they are staged, and wait.
  void uploadInPlace(Parts All);
  void downloadInPlace(Parts All);

  /// Waits for all that is queued.
  void finish();
  /// Whether copies may still be under way.
  bool isStaging() const { return Used > 0 || Buffers[1 - Filling].InFlight; }

  /// At least \p Size bytes, which start with a zeroed cuke_rt_scratch.
  Address scratch(MemoryPool &Pool, Address Size);
  /// After a failure, which may have left anything in scratch memory.
  void dropScratch(MemoryPool &Pool) noexcept;

private:
  struct Buffer {
    char *Memory = nullptr;
    Event Done = nullptr;
    bool InFlight = false;
  };

  std::span<Part> stage(std::span<Part> &Rest);
  void turnBuffers();

  Stream Own = nullptr, Current = nullptr;
  Buffer Buffers[2];
  unsigned Filling = 0;
  Address Used = 0;
  Range Scratch;
};

} // namespace cuke::runtime::device

#endif
