#ifndef CUKE_RUNTIME_DEVICE_HOSTMEMORY_H
#define CUKE_RUNTIME_DEVICE_HOSTMEMORY_H

#include "runtime/device/ByteSet.h"
#include "runtime/device/Shadow.h"

namespace cuke::runtime::device {

/// Calls \p Work, which must not throw, for each part: on several threads, if
/// they are large. One thread cannot copy as fast as the link does.
void forEachPart(std::span<const Queue::Part> Batch,
                 const std::function<void(const Queue::Part &)> &Work);

/// All stores to the program's host memory go through this, so that they can be
/// undone. Neither the stores nor their undoing touch a byte beside them.
class HostMemory {
public:
  /// Stores \p Bytes, which lie in \p Batch, from where they are staged.
  void store(const ByteSet &Bytes, std::span<const Queue::Part> Batch);
  /// The same, where nothing can fail afterwards.
  static void storeForGood(const ByteSet &Bytes,
                           std::span<const Queue::Part> Batch);
  void undo() noexcept;

private:
  ByteSet Saved;
  Shadow Originals;
};

} // namespace cuke::runtime::device

#endif
