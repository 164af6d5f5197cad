// cuke's own declarations of the driver API agree with the toolkit's.
// RUN: %nvcc -std=c++20 -DNEEDS_CUDA_H -I%S/../.. -c %s -o %t.o
// REQUIRES: cuda

// The linter may run without the toolkit.
#if defined(NEEDS_CUDA_H) || __has_include(<cuda.h>)
#include "runtime/device/DriverApi.h"
#include <cuda.h>
#include <type_traits>

namespace ours = cuke::runtime::cuda;

template <class T> struct in_cuda {
  using type = T;
};
template <class T> using in_cuda_t = typename in_cuda<T>::type;
template <> struct in_cuda<ours::Result> {
  using type = CUresult;
};
template <> struct in_cuda<ours::DeviceAttribute> {
  using type = CUdevice_attribute;
};
template <> struct in_cuda<ours::PointerAttribute *> {
  using type = CUpointer_attribute *;
};
template <class Result, class... Parameters>
struct in_cuda<Result (*)(Parameters...)> {
  using type = in_cuda_t<Result> (*)(in_cuda_t<Parameters>...);
};

// cuda.h turns an old symbol's name into that of the newest version.
#define EXPANDED(Name) #Name
#define CUKE_DRIVER_FUNCTION(Name, Symbol, Parameters)                         \
  static_assert(std::is_same_v<in_cuda_t<decltype(ours::Api::Name)>,           \
                               decltype(&Symbol)>);                            \
  static_assert(sizeof #Symbol == sizeof EXPANDED(Symbol));
#include "runtime/device/DriverApi.def"

template <class Ours, class Theirs> constexpr bool same(Ours a, Theirs b) {
  return sizeof a == sizeof b && unsigned(a) == unsigned(b);
}

using enum ours::Result;
static_assert(same(Success, CUDA_SUCCESS));
static_assert(same(InvalidValue, CUDA_ERROR_INVALID_VALUE));
static_assert(same(OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY));
static_assert(same(NotInitialized, CUDA_ERROR_NOT_INITIALIZED));
static_assert(same(Deinitialized, CUDA_ERROR_DEINITIALIZED));
static_assert(same(CallRequiresNewerDriver,
                   CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER));
static_assert(same(NoBinaryForGpu, CUDA_ERROR_NO_BINARY_FOR_GPU));
static_assert(same(SharedObjectInitFailed,
                   CUDA_ERROR_SHARED_OBJECT_INIT_FAILED));
static_assert(same(NotSupported, CUDA_ERROR_NOT_SUPPORTED));

using enum ours::DeviceAttribute;
static_assert(same(MultiprocessorCount,
                   CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
static_assert(same(MaxThreadsPerMultiprocessor,
                   CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR));
static_assert(same(ComputeCapabilityMajor,
                   CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
static_assert(same(ComputeCapabilityMinor,
                   CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));

using enum ours::PointerAttribute;
static_assert(same(Context, CU_POINTER_ATTRIBUTE_CONTEXT));
static_assert(same(MemoryType, CU_POINTER_ATTRIBUTE_MEMORY_TYPE));
static_assert(same(IsManaged, CU_POINTER_ATTRIBUTE_IS_MANAGED));
static_assert(same(DeviceOrdinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL));
static_assert(same(RangeStart, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR));
static_assert(same(RangeSize, CU_POINTER_ATTRIBUTE_RANGE_SIZE));

static_assert(same(ours::MemoryType::Host, CU_MEMORYTYPE_HOST));
static_assert(same(ours::MemoryType::Device, CU_MEMORYTYPE_DEVICE));
static_assert(same(ours::StreamDefault, CU_STREAM_DEFAULT));
static_assert(same(ours::EventDisableTiming, CU_EVENT_DISABLE_TIMING));
#endif
