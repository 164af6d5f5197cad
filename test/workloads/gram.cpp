// G = A^T A.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void gram(int rows, int cols, const double *A, double *G) {
  for (int i = 0; i < cols; ++i)
    for (int j = 0; j < cols; ++j) {
      G[i * cols + j] = 0;
      for (int k = 0; k < rows; ++k)
        G[i * cols + j] += A[k * cols + i] * A[k * cols + j];
    }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int rows = bench.size("rows", 151, 1000, 2000, 1 / 3.0),
            cols = bench.size("cols", 83, 500, 1000, 1 / 3.0);
  random_numbers random;
  const auto A = random.reals<double>(rows * cols);
  std::vector<double> G(cols * cols);
  bench.run(gram, rows, cols, A, G);
  bench.report(
      {.bytes = 8.0 * (A.size() + G.size()), .flops = 2.0 * rows * G.size()},
      G);
}
