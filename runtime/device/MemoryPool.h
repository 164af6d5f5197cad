#ifndef CUKE_RUNTIME_DEVICE_MEMORYPOOL_H
#define CUKE_RUNTIME_DEVICE_MEMORYPOOL_H

#include "runtime/device/Range.h"
#include <mutex>
#include <vector>

namespace cuke::runtime::device {

/// The device memory of one context, which must be current. It holds on to no
/// more than was once in use at one time.
class MemoryPool {
public:
  /// At least \p Size bytes, aligned to 256.
  Range acquire(Address Size);
  /// No queued work may still use \p Memory.
  void release(Range Memory) noexcept;
  /// The same, for a size that is unlikely to be wanted again.
  void discard(Range Memory) noexcept;

private:
  void shrinkIdleTo(Address Limit);

  std::mutex Lock;
  /// The oldest first.
  std::vector<Range> Idle;
  Address IdleBytes = 0, UsedBytes = 0, PeakBytes = 0;
};

} // namespace cuke::runtime::device

#endif
