// The inner product of two long vectors.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 50'021, 15'000'000, 75'000'000, 1);
  random_numbers random;
  const auto x = random.reals<double>(n), y = random.reals<double>(n);
  const double sum = bench.run(dot, n, x, y);
  bench.report({.bytes = 16.0 * n, .flops = 2.0 * n}, std::vector{sum});
}
