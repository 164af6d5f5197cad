/// The part of OpenCL that cuke uses, declared here so that cuke builds without
/// its headers. test/opencl/api.cpp compares it with cl.h.
#ifndef CUKE_RUNTIME_OPENCL_LOADER_H
#define CUKE_RUNTIME_OPENCL_LOADER_H

#include "runtime/device/Fault.h"
#include <cstdint>
#include <string>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_platform_id;
struct _cl_program;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace cuke::runtime::opencl {

using device::lasting;

using Bits = uint64_t;
using Status = int;
using BufferId = _cl_mem *;
using ContextId = _cl_context *;
using DeviceId = _cl_device_id *;
using EventId = _cl_event *;
using KernelId = _cl_kernel *;
using PlatformId = _cl_platform_id *;
using ProgramId = _cl_program *;
using QueueId = _cl_command_queue *;

#define CUKE_OPENCL_CONSTANT(Name, Official, Value)                            \
  inline constexpr int Name = Value;
#include "runtime/opencl/Constants.def"

struct Api {
#define CUKE_OPENCL_FUNCTION(Result, Name, Parameters) Result(*Name) Parameters;
#include "runtime/opencl/Api.def"
};

/// The program's own OpenCL, or else libOpenCL.so.1. Throws a Fault without.
const Api &api();

device::Fault faultOf(Status Code, const char *Action,
                      const char *Detail = nullptr);
inline void check(Status Code, const char *Action) {
  if (Code != 0)
    throw faultOf(Code, Action);
}

/// OpenCL's name and number for the code of a Fault.
std::pair<const char *, int> describe(cuda::Result Code);

/// The answer of \p Ask, one of the functions `Get...Info`.
template <typename Value, typename... Subject>
Value infoOf(auto Ask, Subject... About) {
  constexpr const char *Action = "query the OpenCL device";
  Value Answer{};
  if constexpr (std::is_same_v<Value, std::string>) {
    size_t Size = 0;
    check(Ask(About..., 0, nullptr, &Size), Action);
    Answer.resize(Size);
    check(Ask(About..., Size, Answer.data(), nullptr), Action);
    std::erase(Answer, '\0');
  } else {
    check(Ask(About..., sizeof Answer, &Answer, nullptr), Action);
  }
  return Answer;
}

} // namespace cuke::runtime::opencl

#endif
