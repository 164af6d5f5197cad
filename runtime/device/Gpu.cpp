#include "runtime/device/Gpu.h"

#include "runtime/Settings.h"
#include <atomic>
#include <map>

namespace cuke::runtime::device {
namespace {

/// Contexts are known by their ids. After cudaDeviceReset the handle is the
/// same, but all that was made in it has gone.
struct KnownContexts {
  std::mutex Lock;
  std::map<unsigned long long, Gpu> ById;
  std::map<cuda::Device, cuda::Context> Primaries;
};

KnownContexts &knownContexts() {
  static auto &Known = *new KnownContexts;
  return Known;
}

constinit std::atomic<bool> CukeHasStartedCuda = false;

bool isAlive(cuda::Context Context) {
  unsigned long long Id = 0;
  return Context && driver().CtxGetId(Context, &Id) == cuda::Result::Success;
}

cuda::Context primaryContextOf(cuda::Device Device) {
  KnownContexts &Known = knownContexts();
  const std::lock_guard Guard(Known.Lock);
  cuda::Context &Primary = Known.Primaries[Device];
  if (!isAlive(Primary))
    check(driver().DevicePrimaryCtxRetain(&Primary, Device),
          "start the device");
  return Primary;
}

cuda::Device currentDevice() {
  cuda::Device Device = 0;
  check(driver().CtxGetDevice(&Device), "find the current device");
  return Device;
}

cuda::Context chooseContext(cuda::Context Callers,
                            const std::optional<Allocation> &Resident) {
  const bool HasOwn = isAlive(Callers);
  if (HasOwn && (!Resident || Resident->IsManaged))
    return Callers;
  if (Resident && Resident->Owner)
    return Resident->Owner;
  cuda::Device Device = 0;
  check(driver().DeviceGet(&Device,
                           Resident ? std::max(Resident->Ordinal, 0) : 0),
        "find a device");
  return HasOwn && currentDevice() == Device ? Callers
                                             : primaryContextOf(Device);
}

} // namespace

Gpu::Gpu() : Device(currentDevice()) {
  auto Ask = [&](cuda::DeviceAttribute Which) {
    int Value = 0;
    check(driver().DeviceGetAttribute(&Value, Which, Device),
          "query the device");
    return Value;
  };
  using enum cuda::DeviceAttribute;
  Architecture = Ask(ComputeCapabilityMajor) * 10 + Ask(ComputeCapabilityMinor);
  Size = {Ask(MultiprocessorCount) * Ask(MaxThreadsPerMultiprocessor),
          deviceSettings().Simulated};
}

std::unique_ptr<Queue> Gpu::takeQueue() {
  const std::lock_guard Guard(Lock);
  if (IdleQueues.empty()) {
    IdleQueues.reserve(++QueueCount); // So that putBack cannot fail.
    return std::make_unique<Queue>();
  }
  std::unique_ptr<Queue> Taken = std::move(IdleQueues.back());
  IdleQueues.pop_back();
  return Taken;
}

void Gpu::putBack(std::unique_ptr<Queue> Idle) noexcept {
  const std::lock_guard Guard(Lock);
  IdleQueues.push_back(std::move(Idle));
}

GpuScope::GpuScope(const std::optional<Allocation> &Resident) {
  if (!CukeHasStartedCuda.load(std::memory_order_acquire))
    check(Cuda.Init(0), "start CUDA");
  check(Cuda.CtxGetCurrent(&Callers), "find the current context");
  Chosen = chooseContext(Callers, Resident);
  unsigned long long Id = 0;
  check(Cuda.CtxGetId(Chosen, &Id), "identify the context");
  if (Chosen != Callers) {
    check(Cuda.CtxSetCurrent(Chosen), "enter the context");
    HasSwitched = true;
  }
  try {
    KnownContexts &Known = knownContexts();
    const std::lock_guard Guard(Known.Lock);
    Entered = &Known.ById[Id];
  } catch (...) {
    restore();
    throw;
  }
  CukeHasStartedCuda.store(true, std::memory_order_release);
}

void GpuScope::restore() noexcept {
  if (HasSwitched)
    Cuda.CtxSetCurrent(Callers);
}

bool cudaHasStarted() {
  if (CukeHasStartedCuda.load(std::memory_order_relaxed))
    return true;
  const cuda::Api *Cuda = driverIfLoaded();
  cuda::Context Current = nullptr;
  return Cuda && Cuda->CtxGetCurrent(&Current) == cuda::Result::Success &&
         Current;
}

} // namespace cuke::runtime::device
