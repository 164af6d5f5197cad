#ifndef CUKE_RUNTIME_OPENCL_DEVICE_H
#define CUKE_RUNTIME_OPENCL_DEVICE_H

#include "runtime/opencl/Loader.h"
#include <vector>

namespace cuke::runtime::opencl {

/// Something that not every device has.
struct Feature {
  /// As in generated code, and for people.
  const char *Word, *Description;
  bool IsPresent;
};

struct Device {
  DeviceId Id;
  /// The platform's name and its own.
  std::string Name;
  /// Changes with the driver.
  std::string Version;
  bool IsCpu;
  unsigned Cores;
  uint64_t GlobalBytes, LocalBytes;
  std::vector<Feature> Features;
  /// Whether the compiler takes the option that asks for it.
  bool DividesExactly;
};

/// Of all platforms, in the order of their numbers.
std::vector<Device> listDevices();

/// A line for each, with its number and what it lacks.
std::string describe(const std::vector<Device> &All);

/// The one that CUKE_OPENCL_DEVICE names. Without that, the first that is no
/// CPU (ranks on one host take those in turn), or else the first of all if \p
/// MayBeCpu.
Device chooseDevice(bool MayBeCpu);

} // namespace cuke::runtime::opencl

#endif
