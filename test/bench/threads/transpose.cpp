#include "example.h"

#include "../../../examples/threads/transpose.cpp"

void measure(harness &bench) {
  const int rows = bench.size("rows", 101, 3000, 8000),
            cols = bench.size("cols", 139, 4000, 12000);
  const auto in = random_numbers().reals(rows * cols);
  std::vector<float> out(in.size());
  bench.run(transpose, rows, cols, in, out);
  bench.report({.bytes = 8.0 * in.size(), .flops = 0}, out);
}
