// C = A B, in i, j, k order.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void matmul(int rows, int cols, int depth, const float *A,
                             const float *B, float *C) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += A[i * depth + k] * B[k * cols + j];
      C[i * cols + j] = sum;
    }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int rows = bench.size("rows", 101, 700, 1500, 1 / 3.0),
            cols = bench.size("cols", 139, 800, 1600, 1 / 3.0),
            depth = bench.size("depth", 75, 600, 1400, 1 / 3.0);
  random_numbers random;
  const auto A = random.reals(rows * depth), B = random.reals(depth * cols);
  std::vector<float> C(rows * cols);
  bench.run(matmul, rows, cols, depth, A, B, C);
  bench.report({.bytes = 4.0 * (A.size() + B.size() + C.size()),
                .flops = 2.0 * depth * C.size()},
               C);
}
