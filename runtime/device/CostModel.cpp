#include "runtime/device/CostModel.h"

#include <algorithm>

namespace cuke::runtime::device {
namespace {

// Rates are per second, and times are in seconds.

/// Of simple instructions, counting each lane of a vector.
constexpr double CoreWorkRate = 16e9, SerialWorkRate = 4e9;
constexpr double CoreByteRate = 12e9, HostByteRate = 100e9;
/// A wrapper's own loops check a window at each access.
constexpr double WrapperSlowdown = 3;

constexpr double GpuWorkRate = 5e12, GpuThreadWorkRate = 1e8;
constexpr double GpuByteRate = 1e12;
constexpr double CallTime = 20e-6, LaunchTime = 4e-6, WaitTime = 10e-6;
/// A byte that crosses the link is also copied by the host, to or from a
/// staging buffer, and half of them to the undo log.
constexpr double LinkByteRate = 20e9, HostTrafficPerByte = 3;
constexpr double StartTime = 0.3;

/// Where the two are close, the CPU's time is the better known.
constexpr double Margin = 1.25;

} // namespace

double secondsGainedOnGpu(const cuke_rt_estimate &Estimate, int Cores) {
  const double Threads = std::max(Estimate.threads, 1.0);
  const double Serial = Estimate.serial_work / SerialWorkRate;
  const double MemoryRate = std::min(Cores * CoreByteRate, HostByteRate);
  const double OnCpu = std::max(Estimate.parallel_work / (Cores * CoreWorkRate),
                                Estimate.traffic / MemoryRate);

  const double Kernels =
      std::max(Estimate.parallel_work /
                   std::min(Threads * GpuThreadWorkRate, GpuWorkRate),
               Estimate.traffic / GpuByteRate);
  const double Copies = Estimate.transfer /
                        std::min(LinkByteRate, MemoryRate / HostTrafficPerByte);
  const double OnGpu = CallTime + Estimate.launches * LaunchTime +
                       Estimate.waits * WaitTime + Copies + Kernels +
                       Serial * (WrapperSlowdown - 1);
  return OnCpu - Margin * OnGpu;
}

bool StartupAccount::paysForStart(double SecondsGained) {
  return Forgone.fetch_add(SecondsGained, std::memory_order_relaxed) +
             SecondsGained >=
         StartTime;
}

} // namespace cuke::runtime::device
