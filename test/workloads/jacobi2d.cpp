// Jacobi iterations for Laplace's equation on a square with a fixed boundary.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
//
// The grid stays on the device, so more steps copy no more bytes.
// RUN: %on_sim --steps=2 2>&1 | grep -o 'to_device=[1-9].*' > %t.few
// RUN: %on_sim --steps=7 2>&1 | grep -o 'to_device=[1-9].*' | diff %t.few -
#include "harness.h"
#include <vector>

[[cuke::kernel]] void jacobi2d(int n, int steps, double *u) {
  std::vector<double> next(n * n);
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        next[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                                  u[i * n + j - 1] + u[i * n + j + 1]);
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        u[i * n + j] = next[i * n + j];
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 101, 2000, 6000, 0.5),
            steps = bench.size("steps", 5, 30, 30);
  random_numbers random;
  auto u = random.reals<double>(n * n);
  bench.run(jacobi2d, n, steps, u);
  const double cells = n * n;
  bench.report({.bytes = 16 * cells * steps,
                .flops = 4 * cells * steps,
                .local_bytes = 8 * cells},
               u);
}
