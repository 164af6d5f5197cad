#ifndef CUKE_RUNTIME_SIM_ERRORS_H
#define CUKE_RUNTIME_SIM_ERRORS_H

#include "runtime/device/DriverApi.h"
#include <optional>
#include <string_view>

namespace cuke::runtime::sim {

/// Thrown within sim, and returned from its interface.
using cuda::Result;

inline constexpr Result InvalidDevice{101}, InvalidContext{201},
    InvalidHandle{400}, NotFound{500}, NotReady{600}, LaunchFailed{719};

inline void require(bool Condition, Result Otherwise = Result::InvalidValue) {
  if (!Condition)
    throw Result(Otherwise);
}

/// CUDA's name for \p Code, or null.
const char *nameOf(Result Code);
std::optional<Result> errorNamed(std::string_view Name);

} // namespace cuke::runtime::sim

#endif
