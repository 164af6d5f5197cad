#include "runtime/opencl/Buffers.h"

namespace cuke::runtime::opencl {

Address Buffers::allocate(Address Size) {
  Status Code = 0;
  BufferId Made = api().CreateBuffer(In, ReadWrite, Size, nullptr, &Code);
  if (Code == AllocationFailure || Code == InvalidBufferSize ||
      Code == OutOfResources || Code == OutOfHostMemory)
    return 0;
  check(Code, "allocate device memory");
  const std::lock_guard Guard(Lock);
  const Address Start = Next;
  // The gap keeps a copy from running on into the next buffer.
  Next = device::roundUp(Start + Size + 1, device::PageSize);
  ByStart.emplace(Start, Made);
  return Start;
}

void Buffers::free(Address Start) noexcept {
  const std::lock_guard Guard(Lock);
  api().ReleaseMemObject(ByStart.extract(Start).mapped());
}

Buffers::Place Buffers::find(Address At) {
  if (!At)
    return {};
  const std::lock_guard Guard(Lock);
  const auto Holder = std::prev(ByStart.upper_bound(At));
  return {Holder->second, Holder->first};
}

} // namespace cuke::runtime::opencl
