// The softmax of each row of a matrix.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

[[cuke::kernel]] void softmax_rows(int rows, int cols, const float *x,
                                   float *y) {
  for (int i = 0; i < rows; ++i) {
    float largest = x[i * cols];
    for (int j = 1; j < cols; ++j)
      largest = std::max(largest, x[i * cols + j]);
    float sum = 0;
    for (int j = 0; j < cols; ++j) {
      y[i * cols + j] = std::exp(x[i * cols + j] - largest);
      sum += y[i * cols + j];
    }
    for (int j = 0; j < cols; ++j)
      y[i * cols + j] /= sum;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int rows = bench.size("rows", 101, 8192, 131'072, 1),
            cols = bench.size("cols", 331, 1000, 1000);
  random_numbers random;
  const auto x = random.reals(rows * cols, -5, 5);
  std::vector<float> y(x.size());
  bench.run(softmax_rows, rows, cols, x, y);
  bench.report({.bytes = 8.0 * x.size(), .flops = 5.0 * x.size()}, y);
}
