// An array that a schedule adds has a limit, past which the loops run as written.
// RUN: %cuke_cxx %s -o %t
// RUN: ulimit -v 400000 && env CUKE_TRACE=1 OMP_NUM_THREADS=2 %t 2>&1 | FileCheck %s
// CHECK:      pairs device=cpu
// CHECK-NEXT: pairs device=original
// CHECK-NEXT: 100 12000
#include <cstdio>
#include <vector>

[[cuke::kernel, cuke::schedule("reorder(k, i, j)")]] void
pairs(int n, int d, const int *x, int *y) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      int s = 0;
      for (int k = 0; k < d; ++k)
        s += x[i * d + k] * x[j * d + k];
      y[i] += s * s;
    }
}

static int first_of(int n) {
  std::vector<int> x(n, 1), y(n);
  pairs(n, 1, x.data(), y.data());
  return y[0];
}

int main() {
  const int small = first_of(100), large = first_of(12'000);
  std::printf("%d %d\n", small, large);
}
