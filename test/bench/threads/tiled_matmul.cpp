#include "example.h"

#include "../../../examples/threads/tiled_matmul.cpp"

void measure(harness &bench) {
  const int rows = bench.size("rows", 53, 700, 2000),
            cols = bench.size("cols", 71, 800, 2400),
            depth = bench.size("depth", 45, 600, 1600);
  random_numbers random;
  const auto a = random.reals(rows * depth), b = random.reals(depth * cols);
  std::vector<float> c(rows * cols);
  bench.run(tiled_matmul, rows, cols, depth, a, b, c);
  bench.report({.bytes = 4.0 * (a.size() + b.size() + c.size()),
                .flops = 2.0 * depth * c.size()},
               c);
}
