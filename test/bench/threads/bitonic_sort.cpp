#include "example.h"

#include "../../../examples/threads/bitonic_sort.cpp"

void measure(harness &bench) {
  const int power = bench.size("power", 11, 20, 23);
  if (power < 9 || power > 30)
    fail("--power must be from 9 to 30");
  const auto in = random_numbers().indices(1 << power, 1 << 24);
  std::vector<int> out(in.size());
  bench.run(bitonic_sort, in, out);
  bench.report({.bytes = 8.0 * in.size(),
                .flops = power * (power + 1) / 4.0 * in.size()},
               out);
}
