#include "example.h"

#include "../../../examples/threads/scan.cpp"

void measure(harness &bench) {
  // The small size has more blocks than a block has threads.
  const int n = bench.size("n", 66'001, 8'000'000, 50'000'000);
  const auto x = random_numbers().indices(n, 16);
  std::vector<int> y(n), totals(n / threads + 1);
  bench.run(scan, x, y, totals);
  bench.report({.bytes = 8.0 * n, .flops = 1.0 * n}, y);
}
