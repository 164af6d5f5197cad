// Each fault means the CPU under `auto`, and an error where a device was asked
// for. Either way no memory is left half written.
// GPU-BUNDLE: no, since only sim injects faults.
// RUN: %sim_cxx %cuke_include %s -o %t
// DEFINE: %{fault} =
// DEFINE: %{error} =
// DEFINE: %{run} = env CUKE_SIM_AS_GPU=1 CUKE_TRACE=1 %{fault}
// DEFINE: %{both} = \
// DEFINE:   %{run} %t 2>&1 | FileCheck %s --check-prefix=CPU && \
// DEFINE:   %{run} CUKE_DEVICE=cuda %t | FileCheck %s -DERROR=CUDA_ERROR_%{error} && \
// DEFINE:   %{run} CUKE_DEVICE=cuda not --crash %t noexcept 2>&1 | \
// DEFINE:     FileCheck %s --check-prefix=ABORT -DERROR=CUDA_ERROR_%{error}
// CPU:        cuke: churn device=cpu
// CPU-NEXT:   right answer
// CHECK:      cuke: kernel 'churn' cannot {{.*}}: [[ERROR]]
// CHECK:      churn [[ERROR]], memory intact
// ABORT:      cuke: kernel 'cannot_throw' cannot {{.*}}: [[ERROR]]
//
// Without a fault, `auto` does take the GPU for this call.
// RUN: %{run} %t 2>&1 | FileCheck %s --check-prefix=GPU
// GPU:      cuke: churn device=sim launches=2
// GPU-NEXT: right answer
//
// RUN: %{run} CUKE_SIM_MEMORY=1G not %t 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: cuke: error: CUKE_SIM_MEMORY=1G: it must be a number of bytes
//
// There is no driver: this copy of the runtime has no sim beside it.
// RUN: rm -rf %t.lib && mkdir %t.lib && cp -L %prefix/lib/libcuke_rt.so.? %t.lib
// RUN: cuke-rewrite --targets=sim %s -o %t.cpp -- -std=c++20 %cuke_include
// RUN: %gxx %cuke_include %t.cpp %t.lib/* -Wl,-rpath,%t.lib -o %t.alone
// RUN: %{run} %t.alone 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: %{run} CUKE_DEVICE=cuda %t.alone | FileCheck %s -DERROR=CUDA_ERROR_SHARED_OBJECT_INIT_FAILED
// RUN: %{run} CUKE_DEVICE=cuda %t.alone | FileCheck %s --check-prefix=LOADER
// LOADER:      cannot load libcuke_sim.so
// LOADER-NEXT: libcuke_sim.so: cannot open shared object file
//
// The driver lacks a function.
// RUN: %gxx -shared -xc++ /dev/null -o %t.lib/libcuke_sim.so
// RUN: %{run} CUKE_DEVICE=cuda %t.alone | FileCheck %s --check-prefix=SYMBOL
// SYMBOL:      cannot use a driver for a CUDA older than 12; update the driver
// SYMBOL-NEXT: undefined symbol: cu
//
// There is too little memory.
// REDEFINE: %{fault} = CUKE_SIM_MEMORY=4096
// REDEFINE: %{error} = OUT_OF_MEMORY
// RUN: %{both}
// RUN: %{run} CUKE_DEVICE=cuda %t | FileCheck %s --check-prefix=BYTES
// BYTES: it asked for 4{{[0-9]{5} }}bytes, with 0 in use by cuke
//
// The driver is a stub, or too old.
// REDEFINE: %{error} = STUB_LIBRARY
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuInit:CUDA_ERROR_STUB_LIBRARY
// RUN: %{both}
// REDEFINE: %{error} = SYSTEM_DRIVER_MISMATCH
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuInit:CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
// RUN: %{both}
// REDEFINE: %{error} = UNSUPPORTED_PTX_VERSION
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuModuleLoadData:CUDA_ERROR_UNSUPPORTED_PTX_VERSION
// RUN: %{both}
//
// There is no device, or it is taken.
// REDEFINE: %{error} = NO_DEVICE
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuInit:CUDA_ERROR_NO_DEVICE
// RUN: %{both}
// REDEFINE: %{error} = DEVICE_UNAVAILABLE
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuDevicePrimaryCtxRetain:CUDA_ERROR_DEVICE_UNAVAILABLE
// RUN: %{both}
//
// A copy, a launch or a kernel fails, also after another has done its work.
// REDEFINE: %{error} = INVALID_VALUE
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuMemcpyHtoDAsync_v2:CUDA_ERROR_INVALID_VALUE
// RUN: %{both}
// REDEFINE: %{error} = LAUNCH_OUT_OF_RESOURCES
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuLaunchKernel:CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:2
// RUN: %{both}
// REDEFINE: %{error} = ILLEGAL_ADDRESS
// REDEFINE: %{fault} = CUKE_SIM_FAULT=kernel:CUDA_ERROR_ILLEGAL_ADDRESS:2
// RUN: %{both}
// REDEFINE: %{error} = ECC_UNCORRECTABLE
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuMemcpyDtoHAsync_v2:CUDA_ERROR_ECC_UNCORRECTABLE
// RUN: %{both}
// REDEFINE: %{error} = ECC_UNCORRECTABLE
// REDEFINE: %{fault} = CUKE_SIM_FAULT=cuMemcpyDtoHAsync_v2:CUDA_ERROR_ECC_UNCORRECTABLE:2
// RUN: %{both}
#include <cstdio>
#include <cuke/device.h>
#include <vector>

// The cost model counts the inner loop, which these data never reach.
inline void churn_both(int n, int rounds, unsigned *x, unsigned *y) {
  for (int i = 0; i < n; ++i) {
    unsigned value = x[i];
    if (value == 0)
      for (int round = 0; round < rounds; ++round)
        value = value * value + 1;
    x[i] = value + 1;
  }
  for (int i = 0; i < n; ++i)
    y[i] += x[n - 1 - i];
}

[[cuke::kernel]] void churn(int n, int rounds, unsigned *x, unsigned *y) {
  churn_both(n, rounds, x, y);
}

[[cuke::kernel]] void cannot_throw(int n, unsigned *x, unsigned *y) noexcept {
  churn_both(n, n, x, y);
}

int main(int argc, char **) {
  const int n = 100'000;
  std::vector<unsigned> x(n, 1), y(n, 5);
  const auto hold = [&](unsigned in_x, unsigned in_y) {
    return x == std::vector(n, in_x) && y == std::vector(n, in_y);
  };
  try {
    if (argc > 1)
      cannot_throw(n, x.data(), y.data());
    else
      churn(n, 1 << 30, x.data(), y.data());
    std::puts(hold(2, 7) ? "right answer" : "wrong answer");
  } catch (const cuke::device_error &error) {
    std::printf("%s\n%s %s, memory %s\n", error.what(), error.kernel(),
                error.error_name(), hold(1, 5) ? "intact" : "changed");
  }
}
