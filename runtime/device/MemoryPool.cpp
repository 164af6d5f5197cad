#include "runtime/device/MemoryPool.h"

#include "runtime/device/Platform.h"
#include <cstdio>

namespace cuke::runtime::device {
namespace {

constexpr Address AllocationUnit = 512;
/// Lets small calls of several sizes take turns without the driver's help.
constexpr Address IdleAllowance = 64 << 10;
constexpr size_t MaxIdleBlocks = 256;

Fault outOfMemory(unsigned long long Asked, unsigned long long Used) {
  // Not `lasting`: a program may outlive this fault with ever new numbers.
  static constinit thread_local char Detail[96] = "";
  std::snprintf(Detail, sizeof Detail,
                "it asked for %llu bytes, with %llu in use by cuke", Asked,
                Used);
  return {cuda::Result::OutOfMemory, "allocate device memory", Detail};
}

} // namespace

Range MemoryPool::acquire(Address Size) {
  Size = roundUp(Size, AllocationUnit);
  const std::lock_guard Guard(Lock);
  Idle.reserve(MaxIdleBlocks); // So that release cannot fail.
  const auto Fit = std::find_if(Idle.begin(), Idle.end(), [&](Range Each) {
    return Size <= Each.size() && Each.size() <= Size + Size / 100;
  });
  if (Fit != Idle.end()) {
    const Range Reused = *Fit;
    Idle.erase(Fit);
    IdleBytes -= Reused.size();
    UsedBytes += Reused.size();
    return Reused;
  }

  shrinkIdleTo(PeakBytes - std::min(PeakBytes, UsedBytes + Size) +
               IdleAllowance);
  Address Memory = platform().allocate(Size);
  if (!Memory && !Idle.empty()) {
    shrinkIdleTo(0);
    Memory = platform().allocate(Size);
  }
  if (!Memory)
    throw outOfMemory(Size, UsedBytes);
  UsedBytes += Size;
  return {Memory, Memory + Size};
}

void MemoryPool::release(Range Memory) noexcept {
  const std::lock_guard Guard(Lock);
  if (Idle.size() == MaxIdleBlocks)
    shrinkIdleTo(IdleBytes - 1);
  PeakBytes = std::max(PeakBytes, UsedBytes);
  UsedBytes -= Memory.size();
  IdleBytes += Memory.size();
  Idle.push_back(Memory);
}

void MemoryPool::discard(Range Memory) noexcept {
  const std::lock_guard Guard(Lock);
  UsedBytes -= Memory.size();
  platform().free(Memory.Low);
}

void MemoryPool::shrinkIdleTo(Address Limit) {
  while (IdleBytes > Limit) {
    platform().free(Idle.front().Low);
    IdleBytes -= Idle.front().size();
    Idle.erase(Idle.begin());
  }
}

} // namespace cuke::runtime::device
