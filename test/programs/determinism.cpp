// Sums that do round give the same bits for every number of threads, and a
// strict kernel gives the bits of the plain build.
// GPU-BUNDLE: no, since its relaxed sums round otherwise than the plain ones.
// RUN: %cxx %s -o %t.plain && %t.plain > %t.want
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 %t > %t.one
// RUN: env OMP_DYNAMIC=false OMP_NUM_THREADS=2 %t | diff %t.one -
// RUN: env OMP_DYNAMIC=false OMP_NUM_THREADS=7 %t | diff %t.one -
// RUN: grep strict %t.want > %t.strict
// RUN: grep strict %t.one | diff %t.strict -
// RUN: cuke-rewrite %s -o %t.cpp -- -std=c++20
// RUN: %gxx %t.cpp %cuke_link -o %t.gcc && %t.gcc | grep strict | diff %t.strict -
//
// On a device, the order in which threads run changes nothing.
// RUN: %sim_cxx %s -o %t.sim && env CUKE_DEVICE=sim %t.sim > %t.first
// RUN: env CUKE_DEVICE=sim CUKE_SIM_SEED=5 %t.sim | diff %t.first -
// RUN: grep strict %t.first | diff %t.strict -
#include "Inputs/data.h"
#include <cerrno>
#include <cmath>

// CHECK: relaxed: threaded and vectorized: a sum into 'total'
[[cuke::kernel]] float relaxed(const float *x, float *y, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) {
    y[i] = std::sin(x[i]) * 0.3f + x[i];
    total += y[i];
  }
  return total;
}

// CHECK: exact: threaded and vectorized: a map
// CHECK: exact: threaded: {{.*}}the kernel is strict, which rules out a vector version of 'log'
// CHECK: exact: sequential: the kernel is strict, and another order would round 'total' differently
[[cuke::kernel, cuke::strict]] float exact(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = x[i] * 0.3f + x[i] / 7;
  for (int i = 0; i < n; ++i)
    y[i] = y[i] * 0.7f + std::log(i == n - 1 ? -1.0f : y[i]);
  float total = 0;
  for (int i = 0; i < n - 1; ++i)
    total += y[i];
  return total;
}

int main() {
  for (int n : sizes) {
    const auto x = numbers<float>(n, 1, 9999);
    std::vector<float> y(n);
    float total = relaxed(x.data(), y.data(), n);
    show("relaxed", total, y);
    errno = 0;
    total = exact(x.data(), y.data(), n);
    const int error = errno;
    show("strict", total, y, error);
  }
}
