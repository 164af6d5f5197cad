#ifndef CUKE_RUNTIME_DEVICE_LAUNCHER_H
#define CUKE_RUNTIME_DEVICE_LAUNCHER_H

#include "runtime/device/Gpu.h"
#include "runtime/device/Plan.h"

namespace cuke::runtime::device {

/// One call of cuke_rt_launch.
struct Launch {
  cuke_rt_kernel Kernel;
  Function Code;
  Dim3 Iterations;
  std::vector<unsigned long long> Arguments;
  /// If the user has chosen it.
  std::optional<Geometry> Given = std::nullopt;
};

/// Runs kernels, with the bytes that they need on the device.
class Launcher {
public:
  Launcher(Gpu &On, Queue &Work, Coherence &Memory, Residents &OnDevice)
      : On(On), Work(Work), Memory(Memory), OnDevice(OnDevice) {}

  /// It lasts until the next call.
  Plan &planFor(const std::vector<Need> &Needs, bool ReadsOnly);

  /// Fills \p Room from the scratch memory after its header. An inspector's
  /// scratch memory starts as \p Room does. Waits only if there is something to
  /// read, and does not return if an assertion has failed.
  void run(const Launch &What, Plan &Bytes, std::span<std::byte> Room);

  unsigned long long Launches = 0;

private:
  Geometry geometryOf(const Launch &What) const;
  Address moveToDevice(unsigned long long &Base, const Plan &Bytes);
  void readScratch(const cuke_rt_kernel &Kernel, Address Scratch,
                   std::span<std::byte> Room);

  Gpu &On;
  Queue &Work;
  Coherence &Memory;
  Residents &OnDevice;
  /// Those of kernels, and those of inspectors.
  std::map<std::vector<Need>, Plan> Plans[2];
};

} // namespace cuke::runtime::device

#endif
