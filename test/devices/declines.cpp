// A nest that cannot go to a device runs on the CPU, and the report says why.
// RUN: %same_on_sim
// RUN: FileCheck %s < %t.report
// RUN: FileCheck %s --check-prefix=TRACE < %t.trace
#include "../programs/Inputs/data.h"
#include <cmath>

// CHECK: wide: {{.*}}not on a GPU, as a GPU has no long double
// TRACE: wide device=cpu
[[cuke::kernel]] void wide(int n, const double *x, double *y) {
  for (int i = 0; i < n; ++i)
    y[i] = double(static_cast<long double>(x[i]) / 3);
}

// CHECK: rows: {{.*}}not on a GPU, as it reaches {{.*}} through a pointer that changes in the loop
// TRACE: rows device=cpu
[[cuke::kernel]] void rows(const std::vector<std::vector<double>> &x,
                           std::vector<double> &y) {
  for (std::size_t i = 0; i < y.size(); ++i)
    y[i] = x[i][0];
}

// CHECK: exact: {{.*}}not on a GPU, as the kernel is strict, and a GPU's 'exp'
// TRACE: exact device=cpu
[[cuke::kernel, cuke::strict]] void exact(int n, double *y) {
  for (int i = 0; i < n; ++i)
    y[i] = std::exp(y[i]);
}

// The sequential loop runs on the host, between two kernels.
// CHECK: between: {{.*}}on a GPU, a thread for each iteration
// CHECK: between: sequential
// CHECK: between: {{.*}}on a GPU, a thread for each iteration
// TRACE: between device=sim launches=2
[[cuke::kernel]] void between(int n, int *y) {
  for (int i = 0; i < n; ++i)
    y[i] *= 3;
  for (int i = 1; i < n; ++i)
    y[i] = (y[i] + 2 * y[i - 1]) % 1009;
  for (int i = 0; i < n; ++i)
    y[i] -= i;
}

int main() {
  const int n = 2000;
  const auto x = numbers<double>(n);
  std::vector<double> y(n);
  wide(n, x.data(), y.data());
  show("wide", y);
  rows(std::vector(n, std::vector{1.5, 2.0}), y);
  exact(n, y.data());
  auto whole = numbers<int>(n);
  between(n, whole.data());
  show("rest", y, whole);
}
