// If a tensor cannot come back from the device, whoever reads it gets the error,
// and a fork goes on.
// GPU-BUNDLE: no, since only sim injects faults.
// RUN: %sim_cxx -O0 %cuke_include %s -o %t
// RUN: env CUKE_DEVICE=sim CUKE_SIM_FAULT=cuMemcpyDtoHAsync_v2:CUDA_ERROR_ECC_UNCORRECTABLE %t | FileCheck %s
// CHECK:      child: cuke: cannot read a tensor {{.*}} before a fork: CUDA_ERROR_NOT_INITIALIZED; kernel ''
// CHECK-NEXT: parent: cuke: cannot copy from the device: CUDA_ERROR_ECC_UNCORRECTABLE; kernel ''
#include <cstdio>
#include <cuke/cuke.h>
#include <cuke/device.h>
#include <sys/wait.h>
#include <unistd.h>

[[cuke::kernel]] void grow(cuke::tensor<float, 1> &x) { x += 1; }

int main() {
  cuke::tensor<float, 1> x(3000);
  grow(x);
  const bool is_parent = fork() != 0;
  if (is_parent)
    wait(nullptr);
  try {
    std::printf("%g\n", x(0));
  } catch (const cuke::device_error &error) {
    std::printf("%s: %s; kernel '%s'\n", is_parent ? "parent" : "child",
                error.what(), error.kernel());
  }
}
