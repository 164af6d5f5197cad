// Counts of samples in equal bins; samples out of range go to the end bins.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <algorithm>
#include <utility>
#include <vector>

[[cuke::kernel]] void histogram(int n, const float *x, float low, float high,
                                int bins, int *counts) {
  for (int b = 0; b < bins; ++b)
    counts[b] = 0;
  for (int i = 0; i < n; ++i) {
    int b = int((x[i] - low) / (high - low) * bins);
    counts[std::min(std::max(b, 0), bins - 1)]++;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 50'021, 30'000'000, 250'000'000, 1),
            bins = bench.size("bins", 101, 256, 256);
  random_numbers random;
  auto x = random.reals(n);
  for (float &sample : x)
    sample += float(random.real(-1, 1));
  std::vector<int> counts(bins);
  bench.run(histogram, n, std::as_const(x), -1.9f, 1.9f, bins, counts);
  bench.report({.bytes = 4.0 * (n + bins), .flops = 3.0 * n}, counts);
}
