#include "example.h"

#include "../../../examples/threads/nbody.cpp"

void measure(harness &bench) {
  const int n = bench.size("n", 301, 6000, 60'000);
  const auto bodies = random_numbers().reals(4 * n, 0, 1);
  std::vector<float> accelerations(bodies.size());
  bench.run(nbody, bodies, accelerations);
  bench.report({.bytes = 32.0 * n, .flops = 18.0 * n * n}, accelerations);
}
