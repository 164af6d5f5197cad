/// Reads variables alike in libcuke_rt, libcuke_sim and cuke-devices.
#ifndef CUKE_RUNTIME_ENVIRONMENT_H
#define CUKE_RUNTIME_ENVIRONMENT_H

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace cuke::runtime {

/// Empty if it is not set.
inline std::string_view variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

inline bool isOn(const char *Name) {
  const std::string_view Value = variable(Name);
  return !Value.empty() && Value != "0";
}

/// Ends the program over the value of a variable. It skips the exit handlers,
/// which may call kernels or already be running.
[[noreturn]] inline void reject(const char *Name, const char *Reason) {
  std::fflush(stdout);
  std::fprintf(stderr, "cuke: error: %s=%s: %s\n", Name, std::getenv(Name),
               Reason);
  std::fflush(stderr);
  std::_Exit(EXIT_FAILURE);
}

} // namespace cuke::runtime

#endif
