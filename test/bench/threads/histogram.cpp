#include "example.h"

#include "../../../examples/threads/histogram.cpp"

void measure(harness &bench) {
  const int n = bench.size("n", 50'021, 30'000'000, 200'000'000);
  const auto bytes = random_numbers().reals<unsigned char>(n, 0, bins);
  // A saved call leaves out an array of zeros, and a twin must start afresh.
  std::vector<unsigned> counts(bins, 1);
  bench.run(histogram, bytes, counts);
  bench.report({.bytes = 1.0 * n, .flops = 1.0 * n}, counts);
}
