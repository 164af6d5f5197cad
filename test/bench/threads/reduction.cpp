#include "example.h"

#include "../../../examples/threads/reduction.cpp"

void measure(harness &bench) {
  const int n = bench.size("n", 5'003, 20'000'000, 100'000'000);
  const auto x = random_numbers().indices(n, 16);
  const std::vector sum{bench.run(reduction, x)};
  bench.report({.bytes = 4.0 * n, .flops = 1.0 * n}, sum);
}
