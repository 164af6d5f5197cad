#ifndef CUKE_RUNTIME_DEVICE_FAULT_H
#define CUKE_RUNTIME_DEVICE_FAULT_H

#include "runtime/device/DriverApi.h"
#include <cuke/device_abi.h>
#include <dlfcn.h>
#include <mutex>
#include <set>
#include <string>

namespace cuke::runtime::device {

/// Why a region cannot go on. Any driver call may fail, and all fail alike, so
/// this is thrown, and caught where the C interface was entered.
struct Fault {
  /// CUDA's words for the faults that the runtime tells apart or raises itself,
  /// and otherwise the platform's own number.
  cuda::Result Code;
  /// Follows "cannot". It lives for ever.
  const char *Action;
  /// Further lines, such as a compiler's log. They last at least until the
  /// thread's next fault.
  const char *Detail = nullptr;
};

/// A copy of \p Text for a Fault. Each distinct one is kept once.
inline const char *lasting(const std::string &Text) {
  static std::mutex Lock;
  static auto &Texts = *new std::set<std::string>;
  const std::lock_guard Guard(Lock);
  return Texts.insert(Text).first->c_str();
}

/// Takes the reason why dlopen or dlsym has just failed, for a Fault. May be
/// null.
inline const char *loadersComplaint() {
  const char *Text = dlerror();
  return Text ? lasting(Text) : nullptr;
}

inline void check(cuda::Result Code, const char *Action) {
  if (Code != cuda::Result::Success)
    throw Fault{Code, Action};
}

/// Throws cuke::device_error, or else prints it and aborts. \p Kernel is null
/// for a fault outside any.
[[noreturn]] void report(const char *Kernel, Fault Cause, bool CanThrow);

/// Leaves \p Cause in \p Call, for cuke_rt_raise.
cuke_rt_outcome fail(cuke_rt_call &Call, Fault Cause) noexcept;

/// Of a kernel with no code for the device that CUKE_DEVICE names.
Fault missingTarget();

} // namespace cuke::runtime::device

#endif
