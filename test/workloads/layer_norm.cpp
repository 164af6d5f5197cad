// Each row normalized to zero mean and unit variance, then scaled and shifted.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <cmath>
#include <vector>

[[cuke::kernel]] void layer_norm(int rows, int cols, const float *x,
                                 const float *gamma, const float *beta,
                                 float *y) {
  for (int i = 0; i < rows; ++i) {
    float mean = 0;
    for (int j = 0; j < cols; ++j)
      mean += x[i * cols + j];
    mean /= cols;
    float variance = 0;
    for (int j = 0; j < cols; ++j)
      variance += (x[i * cols + j] - mean) * (x[i * cols + j] - mean);
    variance /= cols;
    for (int j = 0; j < cols; ++j)
      y[i * cols + j] =
          (x[i * cols + j] - mean) / std::sqrt(variance + 1e-5f) * gamma[j] +
          beta[j];
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int rows = bench.size("rows", 101, 16'384, 163'840, 1),
            cols = bench.size("cols", 331, 768, 768);
  random_numbers random;
  const auto x = random.reals(rows * cols, -1, 3),
             gamma = random.reals(cols, 0.5, 1.5), beta = random.reals(cols);
  std::vector<float> y(x.size());
  bench.run(layer_norm, rows, cols, x, gamma, beta, y);
  bench.report({.bytes = 8.0 * (x.size() + cols), .flops = 8.0 * x.size()}, y);
}
