/// Turns faults into cuke::device_error.
#include "runtime/device/Fault.h"

#include "runtime/Settings.h"
#include "runtime/device/Driver.h"
#include <cstdio>
#include <cstdlib>
#include <cuke/abi.h>
#include <cuke/device.h>

namespace cuke::runtime::device {
namespace {

/// A call fails and raises on one thread, so this needs no allocation.
constinit thread_local Fault LastFault{};

const char *nameOf(cuda::Result Code) {
  // These arise without a driver, too.
  switch (Code) {
  case cuda::Result::CallRequiresNewerDriver:
    return "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER";
  case cuda::Result::NoBinaryForGpu:
    return "CUDA_ERROR_NO_BINARY_FOR_GPU";
  case cuda::Result::OutOfMemory:
    return "CUDA_ERROR_OUT_OF_MEMORY";
  case cuda::Result::SharedObjectInitFailed:
    return "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED";
  default:
    break;
  }
  const char *Name = nullptr;
  if (const cuda::Api *Cuda = driverIfLoaded())
    Cuda->GetErrorName(Code, &Name);
  return Name ? Name : "CUDA_ERROR_UNKNOWN";
}

[[noreturn]] void report(const char *Kernel, Fault Cause, bool CanThrow) {
  const char *Name = nameOf(Cause.Code);
  const std::string Message = std::string("cuke: kernel '") + Kernel +
                              "' cannot " + Cause.Action + ": " + Name;
  if (CanThrow)
    throw device_error(Message.c_str(), Kernel, Name,
                       static_cast<int>(Cause.Code));
  std::fprintf(stderr, "%s\n", Message.c_str());
  std::abort();
}

} // namespace

cuke_rt_outcome fail(cuke_rt_call &Call, Fault Cause) noexcept {
  LastFault = Cause;
  Call.error = &LastFault;
  return cuke_rt_failed;
}

Fault missingTarget() {
  return {cuda::Result::NoBinaryForGpu,
          deviceSettings().Simulated
              ? "run on sim, as it was built without 'sim' in the option "
                "'targets'"
              : "run on a GPU, as it was built without 'cuda' in the option "
                "'targets'"};
}

} // namespace cuke::runtime::device

void cuke_rt_raise(cuke_rt_call *Call, bool CanThrow) {
  using namespace cuke::runtime::device;
  report(Call->kernel, *static_cast<const Fault *>(Call->error), CanThrow);
}

void cuke_rt_lacks_target(const char *Kernel, bool CanThrow) {
  using namespace cuke::runtime::device;
  report(Kernel, missingTarget(), CanThrow);
}
