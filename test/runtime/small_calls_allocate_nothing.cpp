// A call on a few elements, the first included, takes nothing from the heap and
// starts no thread.
// RUN: %cuke_cxx %s -o %t
// RUN: env OMP_NUM_THREADS=4 %t | FileCheck %s
// RUN: env CUKE_TRACE=1 %t 2>&1 | FileCheck %s --check-prefix=TRACE

// CHECK: result 1120, 0 allocations
// CHECK: one of the program's own makes 1
// TRACE: cuke: saxpy device=cpu
// TRACE: cuke: dot device=cpu

#include "Inputs/count_allocations.h"
#include <cstdio>
#include <vector>

[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}

[[cuke::kernel]] float dot(int n, const float *x, const float *y) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

int main() {
  const volatile int n = 16;
  std::vector<float> x(n, 2), y(n, 29);

  long before = allocations;
  saxpy(n, 3, x.data(), y.data());
  const float result = dot(n, x.data(), y.data());
  std::printf("result %g, %ld allocations\n", result, allocations - before);

  before = allocations;
  void *volatile block = std::malloc(1);
  std::printf("one of the program's own makes %ld\n", allocations - before);
  std::free(block);
}
