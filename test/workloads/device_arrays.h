// Arrays in device memory, as a CUDA program would hand them to a kernel.
#ifndef CUKE_TEST_WORKLOADS_DEVICE_ARRAYS_H
#define CUKE_TEST_WORKLOADS_DEVICE_ARRAYS_H

#include "fail.h"
#include <cstddef>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <type_traits>
#include <vector>

// Calls CUDA's driver, or sim under CUKE_DEVICE=sim. It is opened here so that
// a workload builds and runs where there is neither.
template <class... T> void call_driver(const char *name, T... arguments) {
  const char *device = std::getenv("CUKE_DEVICE");
  const bool on_sim = device && std::string(device) == "sim";
  static void *const driver =
      dlopen(on_sim ? "libcuke_sim.so" : "libcuda.so.1", RTLD_NOW);
  void *entry = driver ? dlsym(driver, name) : nullptr;
  if (!entry)
    fail(dlerror());
  if (const int error = reinterpret_cast<int (*)(T...)>(entry)(arguments...))
    fail(std::string(name) + " gave error " + std::to_string(error));
}

// When this ends, the copies of arrays that are not const go back to the host.
class device_arrays {
public:
  // Unless `enabled`, the arrays stay where they are.
  explicit device_arrays(bool enabled) : enabled(enabled) {
    if (enabled)
      enter_primary_context();
  }
  device_arrays(const device_arrays &) = delete;
  ~device_arrays() {
    for (const copy &each : copies) {
      if (each.back_to)
        call_driver("cuMemcpyDtoH_v2", each.back_to, each.address, each.bytes);
      call_driver("cuMemFree_v2", each.address);
    }
  }

  template <class T> T *place(T *host, std::size_t count) {
    if (!enabled)
      return host;
    copy made{.bytes = count * sizeof(T)};
    if constexpr (!std::is_const_v<T>)
      made.back_to = host;
    call_driver("cuMemAlloc_v2", &made.address, made.bytes);
    call_driver("cuMemcpyHtoD_v2", made.address, host, made.bytes);
    // A copy from pageable memory may return before it has arrived.
    wait();
    copies.push_back(made);
    return static_cast<T *>(made.address);
  }

  void wait() const {
    if (enabled)
      call_driver("cuCtxSynchronize");
  }

private:
  static void enter_primary_context() {
    int device = 0;
    void *context = nullptr;
    call_driver("cuInit", 0u);
    call_driver("cuDeviceGet", &device, 0);
    call_driver("cuDevicePrimaryCtxRetain", &context, device);
    call_driver("cuCtxSetCurrent", context);
  }

  struct copy {
    std::size_t bytes;
    void *address = nullptr, *back_to = nullptr;
  };
  bool enabled;
  std::vector<copy> copies;
};

#endif
