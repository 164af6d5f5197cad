#ifndef CUKE_RUNTIME_DEVICE_SESSIONTENSORS_H
#define CUKE_RUNTIME_DEVICE_SESSIONTENSORS_H

#include "runtime/device/TensorCopies.h"

namespace cuke::runtime::device {

/// The tensors that one run of a region uses, makes and frees. Nothing is freed
/// for good until it ends, so that it can be undone, and so that a loop's steps
/// take turns with the same blocks and their places on the device.
class SessionTensors {
public:
  SessionTensors(GpuScope &On, Coherence &Memory) : On(On), Memory(Memory) {}

  /// Takes over any copy that the tensor has on the device.
  void adopt(TensorBlock &Block);
  bool knows(TensorBlock &Block) const { return Known.contains(&Block); }
  /// A freed block of that size, or null.
  TensorBlock *reuse(Address Size);
  TensorBlock &make(Address Size);
  /// Notes that the program's memory points to \p Block.
  void handOver(TensorBlock &Block);
  void free(TensorBlock &Block);
  /// Frees what an exception would leave with no owner.
  void unwind();

  /// The bytes that are to stay on the device, or that nothing will read.
  ByteSet bytesLeftBehind() const;
  void commit() noexcept;
  /// Once host memory has been put back and the device is idle.
  void abandon() noexcept;
  /// Whether `abandon` found elements overwritten that only the device had.
  bool lostElements() const { return HasLost; }

private:
  struct Entry {
    bool IsNew = false, IsFreed = false, IsHandedOver = false;
    /// What the device had at the start.
    ByteSet Valid, Dirty;
  };

  Entry &enter(TensorBlock &Block);
  void leaveOnDevice(TensorBlock &Block, Coherence::Lasting Bytes);

  GpuScope &On;
  Coherence &Memory;
  std::unique_lock<std::recursive_mutex> Guard;
  std::map<TensorBlock *, Entry> Known;
  bool HasLost = false;
};

} // namespace cuke::runtime::device

#endif
