#ifndef CUKE_RUNTIME_SETTINGS_H
#define CUKE_RUNTIME_SETTINGS_H

#include <string_view>

namespace cuke::runtime {

/// Of the environment. Empty if it is not set.
std::string_view variable(const char *Name);
/// Ends the program over the value of a variable. It skips the exit handlers,
/// which may call kernels or already be running.
[[noreturn]] void reject(const char *Name, const char *Reason);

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
