#ifndef CUKE_RUNTIME_OPENCL_BUFFERS_H
#define CUKE_RUNTIME_OPENCL_BUFFERS_H

#include "runtime/device/Range.h"
#include "runtime/opencl/Loader.h"
#include <map>
#include <mutex>

namespace cuke::runtime::opencl {

using device::Address;

/// OpenCL's memory has no addresses, so each buffer gets a range of made-up
/// ones.
class Buffers {
public:
  explicit Buffers(ContextId In) : In(In) {}

  /// 0 if memory is short.
  Address allocate(Address Size);
  void free(Address Start) noexcept;

  struct Place {
    BufferId Buffer = nullptr;
    Address Start = 0;
  };
  /// The buffer that holds \p At. None for 0.
  Place find(Address At);

private:
  ContextId In;
  std::mutex Lock;
  std::map<Address, BufferId> ByStart;
  Address Next = device::PageSize;
};

} // namespace cuke::runtime::opencl

#endif
