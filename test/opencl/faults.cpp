// Each fault is an error that names its cause, or under `auto` means the CPU.
// RUN: %cxx -shared -fPIC %S/Inputs/lesser_device.cpp -Wl,--no-as-needed -l:libOpenCL.so.1 -o %t.so
// RUN: %opencl_cxx %cuke_include %s -o %t
// DEFINE: %{fault} =
// DEFINE: %{check} =
// DEFINE: %{run} = env LD_PRELOAD=%t.so CUKE_TRACE=1 CUKE_OPENCL_DEVICE=portable CUKE_OPENCL_AS_GPU=1 %{fault}
// DEFINE: %{both} = %{run} %t 2>&1 | FileCheck %s --check-prefix=CPU && \
// DEFINE:   %{run} CUKE_DEVICE=opencl %t 2>&1 | FileCheck %s --check-prefixes=%{check},INTACT
// CPU:         cuke: churn device=cpu
// CPU-NEXT:    right answer
//
// Without a fault, `auto` takes a GPU, but passes over a CPU.
// RUN: %{run} %t 2>&1 | FileCheck %s --check-prefix=GPU
// GPU:      cuke: churn device=opencl launches=2
// GPU-NEXT: right answer
// RUN: env OCL_ICD_VENDORS=pocl.icd CUKE_TRACE=1 %t 2>&1 | FileCheck %s --check-prefix=CPU
//
// RUN: mkdir -p %t.none
// REDEFINE: %{fault} = OCL_ICD_VENDORS=%t.none
// REDEFINE: %{check} = PLATFORM
// RUN: %{both}
// PLATFORM: cuke: kernel 'churn' cannot find an OpenCL platform; install {{.*}}: CL_PLATFORM_NOT_FOUND_KHR
//
// REDEFINE: %{fault} = CUKE_OPENCL_DEVICE=99
// REDEFINE: %{check} = DEVICE
// RUN: %{both}
// DEVICE:      cuke: kernel 'churn' cannot find the device CUKE_OPENCL_DEVICE=99 among these: CL_DEVICE_NOT_FOUND
// DEVICE-NEXT: 0: {{.+}}
//
// REDEFINE: %{fault} = FAULT=doubles
// REDEFINE: %{check} = DOUBLES
// RUN: %{both}
// DOUBLES: cuke: kernel 'churn' cannot run on Portable {{.*}}, which has no doubles: CL_INVALID_PROGRAM_EXECUTABLE
// The other kernels of the file still run.
// RUN: %{run} CUKE_DEVICE=opencl %t floats 2>&1 | FileCheck %s --check-prefix=FLOATS
// FLOATS: cuke: halve device=opencl
// RUN: %{run} CUKE_DEVICE=opencl FAULT=denormals %t floats 2>&1 | FileCheck %s --check-prefix=DENORMALS
// DENORMALS: cuke: kernel 'halve' cannot run on {{.*}}, which has no denormal floats
//
// REDEFINE: %{fault} = FAULT=build
// REDEFINE: %{check} = BUILD
// RUN: %{both}
// BUILD:      cuke: kernel 'churn' cannot build its OpenCL code for Portable {{.*}}: CL_BUILD_PROGRAM_FAILURE
// BUILD-NEXT: this compiler is out of order
//
// REDEFINE: %{fault} = FAULT=memory
// REDEFINE: %{check} = MEMORY
// RUN: %{both}
// MEMORY: cuke: kernel 'churn' cannot allocate device memory: CL_MEM_OBJECT_ALLOCATION_FAILURE
// After each of those errors:
// INTACT: churn CL_{{[A-Z_]+}} -{{[0-9]+}}, memory intact
//
// cuke's own blocks shrink to fit a device, but the user's cannot.
// RUN: %{run} CUKE_DEVICE=opencl FAULT=small-groups %t 2>&1 | FileCheck %s --check-prefix=GPU
// RUN: %{run} CUKE_DEVICE=opencl FAULT=small-groups %t floats 2>&1 | FileCheck %s --check-prefix=GROUPS
// GROUPS: cuke: kernel 'halve' cannot have 128 threads in a block, as {{.*}} allows it 64
//
// RUN: %sim_cxx -O0 %cuke_include %s -o %t.without
// RUN: %on_pocl %t.without 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: cuke: kernel 'churn' cannot run on OpenCL, as it was built without 'opencl' in the option 'targets'
//
// RUN: env OCL_ICD_VENDORS=pocl.icd LD_PRELOAD=%t.so FAULT=doubles cuke-devices | FileCheck %s --check-prefix=LIST
// LIST: 0: Portable Computing Language: {{.+}} (CPU, {{[0-9]+}} MiB, no doubles)
// RUN: env OCL_ICD_VENDORS=pocl.icd CUKE_DEVICE=opencl CUKE_OPENCL_DEVICE=0 CUKE_TRACE=1 %t 2>&1 | FileCheck %s --check-prefix=GPU
// RUN: env OCL_ICD_VENDORS=%t.none not cuke-devices 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: cuke-devices: error: cannot find an OpenCL platform
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cuke/device.h>
#include <cuke/threads/launch.h>
#include <vector>

// The cost model counts the inner loop, which these data never reach.
[[cuke::kernel]] void churn(int n, long steps, double *x, double *y) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
  for (int i = 0; i < n; ++i) {
    double v = x[n - 1 - i];
    if (v == 0)
      for (long step = 0; step < steps; ++step)
        v = std::cos(v);
    y[i] = 4 * v;
  }
}

[[cuke::kernel]] void halve(std::span<float> x) {
  cuke::launch({1, 128}, [&](cuke::thread t) { x[t.thread_idx.x] *= 0.5f; });
}

int main(int count, char **) {
  constexpr int n = 1 << 16;
  std::vector<double> x(n, 1), y(n, 1);
  std::vector<float> floats(128);
  try {
    if (count > 1)
      halve(floats);
    churn(n, 1 << 30, x.data(), y.data());
    std::puts(std::ranges::count(y, 8) == n ? "right answer" : "wrong answer");
  } catch (const cuke::device_error &error) {
    const bool intact = std::ranges::count(x, 1) == n && x == y;
    std::printf("%s\n%s %s %d, memory %s\n", error.what(), error.kernel(),
                error.error_name(), error.error_code(),
                intact ? "intact" : "changed");
  }
}
