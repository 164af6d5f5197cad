// y = a x + y.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 50'021, 30'000'000, 100'000'000, 1);
  random_numbers random;
  const auto x = random.reals(n);
  auto y = random.reals(n);
  bench.run(saxpy, n, 1.5f, x, y);
  bench.report({.bytes = 12.0 * n, .flops = 2.0 * n}, y);
}
