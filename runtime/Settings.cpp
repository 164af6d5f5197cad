/// Reads the CUKE_ variables and the processor's features, once.
#include "runtime/Settings.h"

#include "runtime/Environment.h"
#include "runtime/SavedErrno.h"
#include <algorithm>
#include <atomic>
#include <cuke/abi.h>
#include <pthread.h>
#include <string_view>

namespace cuke::runtime {
namespace {

/// Zero until read. It has no constructor to wait for, so kernels may run
/// before main.
constinit std::atomic<unsigned> Settings = 0;
constinit DeviceSettings ForDevices{};

DeviceSettings readDevice() {
  const std::string_view Name = variable("CUKE_DEVICE");
  const bool Simulated = Name == "sim" || isOn("CUKE_SIM_AS_GPU");
  if (Name.empty() || Name == "auto")
    return {DeviceUse::WhereFaster, Simulated,
            !variable("CUKE_OPENCL_DEVICE").empty()};
  if (Name == "cpu" || Name == "original")
    return {DeviceUse::Never, Simulated};
  if (Name == "cuda" || Name == "sim")
    return {DeviceUse::Always, Simulated};
  if (Name == "opencl")
    return {DeviceUse::Always, false, true};
  reject("CUKE_DEVICE", "unknown device; the valid values are auto, cpu, cuda, "
                        "sim, opencl and original");
}

unsigned allowedWidth() {
  const std::string_view Isa = variable("CUKE_ISA");
  if (Isa == "sse2" || Isa == "neon")
    return 16;
  if (Isa == "avx2")
    return 32;
  if (Isa.empty() || Isa == "avx512")
    return 64;
  reject("CUKE_ISA", "unknown instruction set; the valid values are sse2, "
                     "avx2, avx512 and neon");
}

unsigned processorWidth() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool HasAvx512 = __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512dq") &&
                           __builtin_cpu_supports("avx512bw") &&
                           __builtin_cpu_supports("avx512vl");
    return HasAvx512 ? 64 : 32;
  }
#endif
  return 16;
}

void readSettings() {
  ForDevices = readDevice();
  // Without settings, as in constant evaluation, kernels run the user's code.
  if (variable("CUKE_DEVICE") == "original")
    return;
  unsigned Read = std::min(allowedWidth(), processorWidth());
  if (isOn("CUKE_TRACE"))
    Read |= cuke_rt_tracing;
  if (isOn("CUKE_PROFILE"))
    Read |= cuke_rt_profiling;
  if (isOn("CUKE_VERIFY"))
    Read |= cuke_rt_verifying;
  if (ForDevices.Use == DeviceUse::Always)
    Read |= cuke_rt_device_required;
  Settings.store(Read, std::memory_order_release);
}

[[gnu::cold, gnu::noinline]] unsigned readSettingsOnce() {
  static pthread_once_t Once = PTHREAD_ONCE_INIT;
  const SavedErrno Errno;
  pthread_once(&Once, readSettings);
  return Settings.load(std::memory_order_relaxed);
}

} // namespace

DeviceSettings deviceSettings() {
  if (!Settings.load(std::memory_order_acquire))
    readSettingsOnce();
  return ForDevices;
}

} // namespace cuke::runtime

unsigned cuke_rt_settings() noexcept {
  using namespace cuke::runtime;
  const unsigned Known = Settings.load(std::memory_order_relaxed);
  return Known ? Known : readSettingsOnce();
}
