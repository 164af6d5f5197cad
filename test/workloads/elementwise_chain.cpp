// Four elementwise steps that pass their results through local vectors.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

[[cuke::kernel]] void elementwise_chain(std::span<const float> a,
                                        std::span<const float> b,
                                        std::span<const float> c,
                                        std::span<float> out) {
  std::size_t n = a.size();
  std::vector<float> affine(n), rectified(n), length(n);
  for (std::size_t i = 0; i < n; ++i)
    affine[i] = a[i] * b[i] + c[i];
  for (std::size_t i = 0; i < n; ++i)
    rectified[i] = std::max(affine[i], 0.0f);
  for (std::size_t i = 0; i < n; ++i)
    length[i] = std::sqrt(a[i] * a[i] + b[i] * b[i] + 1.0f);
  for (std::size_t i = 0; i < n; ++i)
    out[i] = rectified[i] / length[i] - 0.5f * affine[i];
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 20'011, 10'000'000, 50'000'000, 1);
  random_numbers random;
  const auto a = random.reals(n), b = random.reals(n), c = random.reals(n);
  std::vector<float> out(n);
  bench.run(elementwise_chain, a, b, c, out);
  bench.report({.bytes = 16.0 * n, .flops = 11.0 * n, .local_bytes = 12.0 * n},
               out);
}
