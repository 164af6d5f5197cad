/// CUKE_PROFILE: adds up the calls of each kernel, and prints them at exit.
#include "runtime/KernelTable.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cuke/abi.h>
#include <vector>

namespace cuke::runtime {
namespace {

struct Totals {
  unsigned long long Calls = 0, Launches = 0, ToDevice = 0, ToHost = 0;
  long long Nanoseconds = 0;
};
using TotalsByDevice = std::map<std::string, Totals>;

/// Runs after the destructors of whatever links this library.
[[gnu::destructor]] void printProfile() {
  struct Line {
    std::string Kernel, Device;
    Totals Sum;
  };
  std::vector<Line> Lines;
  int Width = sizeof("kernel") - 1;
  for (const auto &[Kernel, Devices] : KernelTable<TotalsByDevice>::rows())
    for (const auto &[Device, Sum] : Devices) {
      Lines.push_back({Kernel, Device, Sum});
      Width = std::max(Width, static_cast<int>(Kernel.size()));
    }
  if (Lines.empty())
    return;
  std::ranges::sort(Lines, std::greater(),
                    [](const Line &Each) { return Each.Sum.Nanoseconds; });
  std::fprintf(stderr,
               "cuke: profile\n%-*s  %-8s %9s %12s %12s %9s %12s %12s\n", Width,
               "kernel", "device", "calls", "total_ms", "each_us", "launches",
               "to_device", "to_host");
  for (const auto &[Kernel, Device, Sum] : Lines)
    std::fprintf(stderr, "%-*s  %-8s %9llu %12.3f %12.3f %9llu %12llu %12llu\n",
                 Width, Kernel.c_str(), Device.c_str(), Sum.Calls,
                 Sum.Nanoseconds / 1e6, Sum.Nanoseconds / 1e3 / Sum.Calls,
                 Sum.Launches, Sum.ToDevice, Sum.ToHost);
}

} // namespace
} // namespace cuke::runtime

long long cuke_rt_nanoseconds() noexcept {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

void cuke_rt_record_call(const char *Kernel, const char *Device,
                         long long Started, unsigned long long Launches,
                         unsigned long long ToDevice,
                         unsigned long long ToHost) noexcept {
  using namespace cuke::runtime;
  if (cuke_rt_settings() & cuke_rt_profiling) {
    const long long Taken = cuke_rt_nanoseconds() - Started;
    KernelTable<TotalsByDevice>::update(Kernel, [&](TotalsByDevice &Devices) {
      Totals &Sum = Devices[Device];
      ++Sum.Calls;
      Sum.Nanoseconds += Taken;
      Sum.Launches += Launches;
      Sum.ToDevice += ToDevice;
      Sum.ToHost += ToHost;
    });
  }
  if (cuke_rt_settings() & cuke_rt_tracing)
    cuke_rt_trace_device(Kernel, Device, Launches, ToDevice, ToHost);
}
