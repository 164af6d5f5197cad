/// What the device that runs launches can do.
#ifndef CUKE_THREADS_FEATURES_H
#define CUKE_THREADS_FEATURES_H

#include "floats.h"
#include "grid.h"

#include <cstring>

// Null in a program that does not link libcuke_rt.
extern "C" __attribute__((weak, visibility("default"))) const char *
cuke_rt_describe_device(unsigned *architecture) noexcept;

namespace cuke {

struct device_features {
  /// "cpu", "cuda", "sim" or "opencl".
  const char *name = "cpu";
  /// 90 for sm_90, and 0 for the CPU and OpenCL.
  unsigned architecture = 0;
  unsigned warp_size = cuke::warp_size;
  unsigned max_block_threads = cuke::max_block_threads;
  std::size_t max_shared_bytes = cuke::max_shared_bytes;

  /// Fragments work without them too, more slowly.
  template <class T> bool has_tensor_cores() const {
    return cuke_detail::is_narrow_float<T> && !std::strcmp(name, "cuda") &&
           architecture >= (std::same_as<T, half> ? 75 : 80);
  }
};

/// Of the GPU, if there is one that `CUKE_DEVICE` allows. This starts it.
inline device_features query_device() {
  device_features found;
  if (cuke_rt_describe_device)
    found.name = cuke_rt_describe_device(&found.architecture);
  return found;
}

} // namespace cuke

#endif
