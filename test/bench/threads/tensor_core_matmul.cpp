#include "example.h"

#include "../../../examples/threads/tensor_core_matmul.cpp"

void measure(harness &bench) {
  const int n = bench.size("n", 64, 768, 3072);
  if (n % (side * warps) != 0)
    fail("--n must be a multiple of 64");
  random_numbers random;
  const auto a = random.reals<cuke::half>(n * n),
             b = random.reals<cuke::half>(n * n);
  std::vector<float> c(n * n);
  bench.run(tensor_core_matmul, n, a, b, c);
  bench.report({.bytes = 8.0 * n * n, .flops = 2.0 * n * n * n}, c);
}
