/// Turns faults into cuke::device_error.
#include "runtime/device/Fault.h"

#include "runtime/Settings.h"
#include "runtime/device/DriverLibrary.h"
#include "runtime/device/Platform.h"
#include <cstdio>
#include <cstdlib>
#include <cuke/abi.h>
#include <cuke/device.h>

namespace cuke::runtime::device {
namespace {

/// A call fails and raises on one thread, so this needs no allocation.
constinit thread_local Fault LastFault{};

} // namespace

void report(const char *Kernel, Fault Cause, bool CanThrow) {
  const auto [Name, Number] = platform().describe(Cause.Code);
  const std::string Subject =
      Kernel ? std::string("kernel '") + Kernel + "' " : "";
  const std::string Message =
      "cuke: " + Subject + "cannot " + Cause.Action + ": " + Name +
      (Cause.Detail ? std::string("\n") + Cause.Detail : "");
  if (CanThrow)
    throw device_error(Message.c_str(), Kernel ? Kernel : "", Name, Number);
  std::fprintf(stderr, "%s\n", Message.c_str());
  std::abort();
}

cuke_rt_outcome fail(cuke_rt_call &Call, Fault Cause) noexcept {
  LastFault = Cause;
  Call.error = &LastFault;
  return cuke_rt_failed;
}

Fault missingTarget() {
  return {cuda::Result::NoBinaryForGpu,
          usesOpenCl() ? "run on OpenCL, as it was built without 'opencl' in "
                         "the option 'targets'"
          : deviceSettings().Simulated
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
