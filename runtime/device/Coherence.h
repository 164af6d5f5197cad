#ifndef CUKE_RUNTIME_DEVICE_COHERENCE_H
#define CUKE_RUNTIME_DEVICE_COHERENCE_H

#include "runtime/device/HostMemory.h"
#include "runtime/device/Mirrors.h"
#include <optional>

namespace cuke::runtime::device {

/// What a kernel does to host memory.
struct Usage {
  /// Sorted, and no two overlap.
  std::vector<Extent> Extents;
  ByteSet Reads, Writes, MayWrite;
  /// How many losses there had been when it was last prepared for.
  std::optional<size_t> PreparedAt;
};

/// Knows for each byte of host memory whether the host's copy is up to date,
/// the device's, or both, and copies only when the other side needs it.
class Coherence {
public:
  /// If \p MayEvict, a nest that finds device memory short gets that of others.
  Coherence(MemoryPool &Pool, Queue &Work, bool MayEvict)
      : Work(Work), Places(Pool, Work), MayEvict(MayEvict) {}

  /// Readies the device for a kernel, and takes its writes as done. For a
  /// \p Kernel seen before, the time depends only on what the host did since.
  void prepare(Usage &Kernel);

  /// Brings the host's copy of \p Bytes up to date.
  void fetch(Range Bytes);
  /// Stores for the host. \p Bytes are up to date there, and lie in \p From.
  void store(const ByteSet &Bytes, std::span<const Queue::Part> From);

  /// Says that nothing has stored to \p Bytes, so that no kernel need be sent
  /// them; and that the host may have, since.
  void noteUnset(Range Bytes) { Unset |= ByteSet(Bytes); }
  void noteSet(Range Bytes) { Unset -= ByteSet(Bytes); }

  /// Spares the commit \p Bytes, which nothing will read again.
  void discard(Range Bytes) { Dirty -= ByteSet(Bytes); }
  /// Waits for the device, and brings its results to the host, but for those in
  /// \p Left that have a place of their own.
  void commit(const ByteSet &Left);
  /// Leaves host memory as it was at the start.
  void rollBack() noexcept { Host.undo(); }

  /// A copy that outlives a session.
  struct Lasting {
    Mirror Place;
    ByteSet Valid, Dirty;
  };
  /// Says that \p Bytes are one array, all writable, that is to have one place.
  void treatAsWhole(Range Bytes);
  bool inherit(const Lasting &Copy);
  /// None if \p Whole has no place, or shares it.
  std::optional<Lasting> bequeath(Range Whole);
  /// The bytes whose copy on the device has changed, or gone.
  const ByteSet &overwritten() const { return Overwritten; }

  const Mirrors &places() const { return Places; }
  /// The bytes of which the device may have a newer copy.
  const ByteSet &dirty() const { return Dirty; }
  /// Whether \p Bytes have all been copied or written, and so exist.
  bool isOnDevice(Range Bytes) const {
    return (ByteSet(Bytes) - Valid).empty();
  }

  Address BytesToDevice = 0, BytesToHost = 0;

private:
  void place(std::span<const Extent> Extents);
  void prepare(const ByteSet &Reads, const ByteSet &Writes,
               const ByteSet &MayWrite);
  void upload(const ByteSet &Missing);
  void uploadStaged(const ByteSet &Bytes);
  void download(const ByteSet &Bytes, bool IsLastStep);
  void writeBack(const ByteSet &Bytes);
  void noteLoss(const ByteSet &Bytes);

  Queue &Work;
  Mirrors Places;
  const bool MayEvict;
  HostMemory Host;

  /// Up to date on the device. This includes all that is dirty.
  ByteSet Valid, Dirty;
  ByteSet Unset, Overwritten;
  /// From the end of each whole array to its start.
  std::map<Address, Address> Wholes;
  /// Surely written by some kernel, and so the region's own to store to.
  ByteSet Owned;
  /// The others that a kernel may have written. They may be read-only or
  /// another thread's, so one is stored only if it differs from its twin, the
  /// value that it had when it was last copied.
  ByteSet Twinned;
  Shadow Twins;

  /// The last few sets that left Valid or Dirty.
  std::array<ByteSet, 16> Losses;
  size_t LossCount = 0;
};

} // namespace cuke::runtime::device

#endif
