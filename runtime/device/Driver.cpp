#include "runtime/device/Driver.h"

#include "runtime/SavedErrno.h"
#include "runtime/Settings.h"
#include "runtime/Symbols.h"
#include "runtime/device/DriverLibrary.h"
#include <iterator>

namespace cuke::runtime::device {
namespace {

struct Binding {
  cuda::Api Functions{};
  Fault Failure{};
};

Binding bindDriver() {
  const SavedErrno Errno;
  Binding Result;
  void *Handle = openDriver();
  if (!Handle)
    return {{},
            {cuda::Result::SharedObjectInitFailed,
             deviceSettings().Simulated
                 ? "load libcuke_sim.so, which belongs beside libcuke_rt.so"
                 : "load the CUDA driver, libcuda.so.1; install NVIDIA's "
                   "driver, or set CUKE_DEVICE=cpu",
             loadersComplaint()}};
  const auto Find = [&](auto &Entry, const char *Symbol) {
    if (!Result.Failure.Action && !bindSymbol(Handle, Symbol, Entry))
      Result.Failure = {
          cuda::Result::CallRequiresNewerDriver,
          "use a driver for a CUDA older than 12; update the driver",
          loadersComplaint()};
  };
#define CUKE_DRIVER_FUNCTION(Name, Symbol, Parameters)                         \
  Find(Result.Functions.Name, #Symbol);
#include "runtime/device/DriverApi.def"
  return Result;
}

const Binding &binding() {
  static const Binding Bound = bindDriver();
  return Bound;
}

} // namespace

const cuda::Api &driver() {
  const Binding &Bound = binding();
  if (Bound.Failure.Action)
    throw Fault(Bound.Failure);
  return Bound.Functions;
}

const cuda::Api *driverIfLoaded() {
  if (usesOpenCl() || !driverIsInProcess() || isForkedChild())
    return nullptr;
  const Binding &Bound = binding();
  return Bound.Failure.Action ? nullptr : &Bound.Functions;
}

std::optional<Allocation> allocationAt(Address At) {
  const cuda::Api *Cuda = driverMayKnow(At) ? driverIfLoaded() : nullptr;
  if (!Cuda)
    return std::nullopt;
  const SavedErrno Errno;
  using enum cuda::PointerAttribute;
  cuda::PointerAttribute Asked[] = {MemoryType,    IsManaged,  Context,
                                    DeviceOrdinal, RangeStart, RangeSize};
  cuda::MemoryType Type{};
  unsigned Managed = 0;
  size_t Size = 0;
  Allocation Found{};
  void *Values[] = {
      &Type,          &Managed,         static_cast<void *>(&Found.Owner),
      &Found.Ordinal, &Found.Bytes.Low, &Size};
  // Before cuInit this fails, and there is no device memory.
  if (Cuda->PointerGetAttributes(std::size(Asked), Asked, Values, At) !=
          cuda::Result::Success ||
      (Type != cuda::MemoryType::Device && !Managed))
    return std::nullopt;
  Found.Bytes.High = Found.Bytes.Low + Size;
  Found.IsManaged = Managed != 0;
  return Found;
}

} // namespace cuke::runtime::device
