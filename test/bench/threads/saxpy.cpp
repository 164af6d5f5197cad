#include "example.h"

#include "../../../examples/threads/saxpy.cpp"

void measure(harness &bench) {
  // The same work as in test/workloads/saxpy.cpp, its form as a loop.
  const int n = bench.size("n", 50'021, 30'000'000, 100'000'000);
  random_numbers random;
  const auto x = random.reals(n);
  auto y = random.reals(n);
  bench.run(saxpy, n, 1.5f, x, y);
  bench.report({.bytes = 12.0 * n, .flops = 2.0 * n}, y);
}
