// Launches are tuned on copies of what they write, and their geometry changes
// no bit. A launch that reduces keeps its own.
// RUN: %opencl_cxx %s -o %t
// RUN: rm -rf %t.cache && export CUKE_CACHE_DIR=%t.cache CUKE_DEVICE=sim CUKE_TRACE=1
// RUN: env CUKE_TUNE=0 %t > %t.want
// RUN: %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s -DFROM=trials --implicit-check-not=tuning < %t.trace
// RUN: %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s -DFROM=cache --implicit-check-not=tuning < %t.trace
// RUN: env CUKE_TUNE=block=32,grid=6 %t | diff %t.want -
// RUN: env CUKE_TUNE=block=64,grid=1600 %t | diff %t.want -
//
// RUN: %if pocl %{ %on_pocl CUKE_TUNE=0 %t > %t.want %}
// RUN: %if pocl %{ %on_pocl %t 2> %t.trace | diff %t.want - %}
// RUN: %if pocl %{ grep -c 'for opencl, from trials' %t.trace | grep -x 2 %}
#include "../programs/Inputs/data.h"
#include <cassert>

// Trials do not count among its launches, of which one inspects.
// CHECK: cuke: tuning step for sim, from [[FROM]]: block={{[0-9]+}},grid={{[0-9]+$}}
// CHECK-NEXT: cuke: step device=sim launches=2
[[cuke::kernel, cuke::tune]] void step(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i) {
    // Holds only if each trial starts from the real inputs.
    assert(x[i] > 0);
    y[i] = x[i] * 0.3f - 9999;
  }
}

// CHECK: cuke: tuning row_sums for sim, from [[FROM]]: block=256,grid=
[[cuke::kernel, cuke::tune]] void row_sums(const float *x, float *sums,
                                           int rows, int cols) {
  for (int i = 0; i < rows; ++i) {
    float sum = 0;
    for (int j = 0; j < cols; ++j)
      sum += x[i * cols + j];
    sums[i] += sum;
  }
}

// CHECK: cuke: total device=sim
[[cuke::kernel, cuke::tune]] float total(const float *x, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}

// CHECK: cuke: untuned device=sim
[[cuke::kernel]] void untuned(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

int main() {
  std::vector<float> x = numbers<float>(1003, 1, 9999), sums(3);
  step(x.data(), x.data(), 1003);
  row_sums(x.data(), sums.data(), 3, 301);
  const float sum = total(x.data(), 1003);
  untuned(x.data(), 1003);
  show("results", x, sums, sum);
}
