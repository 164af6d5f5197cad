// y = A x for a sparse matrix in compressed rows of uneven length.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <algorithm>
#include <utility>
#include <vector>

[[cuke::kernel]] void spmv_csr(int rows, const int *row_start,
                               const int *column, const double *value,
                               const double *x, double *y) {
  for (int i = 0; i < rows; ++i) {
    double sum = 0;
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int rows = bench.size("rows", 2003, 1'000'000, 4'000'000, 1),
            band = bench.size("band", 301, 20'000, 20'000);
  random_numbers random;
  std::vector<int> row_start{0}, column;
  for (int i = 0; i < rows; ++i) {
    for (int left = 4 + random.below(25); left > 0; --left)
      column.push_back((i + random.below(band)) % rows);
    std::sort(column.begin() + row_start.back(), column.end());
    row_start.push_back(int(column.size()));
  }
  const auto value = random.reals<double>(column.size()),
             x = random.reals<double>(rows);
  std::vector<double> y(rows);
  bench.run(spmv_csr, rows, std::as_const(row_start), std::as_const(column),
            value, x, y);
  bench.report(
      {.bytes = 12.0 * value.size() + 20.0 * rows, .flops = 2.0 * value.size()},
      y);
}
