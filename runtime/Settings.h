#ifndef CUKE_RUNTIME_SETTINGS_H
#define CUKE_RUNTIME_SETTINGS_H

namespace cuke::runtime {

enum class DeviceUse { Never, WhereFaster, Always };

/// What CUKE_DEVICE, CUKE_OPENCL_DEVICE and CUKE_SIM_AS_GPU say.
struct DeviceSettings {
  DeviceUse Use;
  /// Whether libcuke_sim stands in for the driver.
  bool Simulated;
  /// Whether the user has asked for OpenCL, or named one of its devices.
  bool OpenCl = false;
};

DeviceSettings deviceSettings();

} // namespace cuke::runtime

#endif
