// Each way in which a nest is laid over a grid, at sizes on both sides of a
// warp, a block and sim's small grid.
// RUN: %same_on_sim
// RUN: FileCheck %s --check-prefix=REPORT < %t.report
// RUN: FileCheck %s --check-prefix=CUDA < %t.cu
// RUN: not grep -E 'device=(cpu|original)' %t.trace
//
// So does GCC's build of the tool's output, with the largest block.
// RUN: cuke-rewrite --targets=sim --block-size=1024 %s -o %t.cpp -- -std=c++20
// RUN: %gxx -O1 %t.cpp %cuke_link -o %t.gcc
// RUN: env CUKE_DEVICE=sim %t.gcc | diff %t.want -
#include "../programs/Inputs/data.h"
#include <complex>
#include <cstdint>

// REPORT-COUNT-2: columns_first: {{.*}}on a GPU, a thread for each iteration
// CUDA-LABEL: {{^}}columns_first_
// CUDA: for (i64 [[DENSE:.*]] = first_x();
// CUDA: y{{\[}}[[DENSE]] + (
[[cuke::kernel]] void columns_first(int rows, int columns, const int *x,
                                    int *y) {
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i)
      y[i * columns + j] = x[i * columns + j] * i - j;
}

[[cuke::kernel]] void four_deep(int rows, int columns, int *y) {
  for (int a = 0; a < rows; ++a)
    for (int b = 0; b < rows; ++b)
      for (int c = 0; c < rows; ++c)
        for (int d = 0; d < columns; ++d)
          y[((a * rows + b) * rows + c) * columns + d] = a - 3 * b + 5 * c + d;
}

// REPORT: row_sums: {{.*}}on a GPU, a warp or block for each iteration
// REPORT: row_sums: {{.*}}on a GPU, shared among the threads of a warp or block
[[cuke::kernel]] void row_sums(int rows, int columns, const int *x, int *y) {
  for (int i = 0; i < rows; ++i) {
    int sum = 0;
    for (int j = 0; j < columns; ++j)
      sum += x[i * columns + j];
    y[i] = sum;
  }
}

// REPORT: column_sums: {{.*}}on a GPU, a thread for each iteration
[[cuke::kernel]] void column_sums(int rows, int columns, const int *x, int *y) {
  for (int j = 0; j < columns; ++j) {
    int sum = 0;
    for (int i = 0; i < rows; ++i)
      sum += x[i * columns + j];
    y[j] = sum;
  }
}

// The second loop over a row reads what other threads of its team stored.
[[cuke::kernel]] void reversed_rows(int rows, int columns, const int *x, int *y,
                                    int *z) {
  for (int i = 0; i < rows; ++i) {
    int most = -99;
    for (int j = 0; j < columns; ++j) {
      y[i * columns + j] = 2 * x[i * columns + j];
      most = x[i * columns + j] > most ? x[i * columns + j] : most;
    }
    for (int j = 0; j < columns; ++j)
      z[i * columns + j] = y[i * columns + columns - 1 - j] - most;
  }
}

[[cuke::kernel]] long lower_triangle(int rows, int columns, const int *x) {
  long sum = 0;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j <= i && j < columns; ++j)
      sum += x[i * columns + j];
  return sum;
}

[[cuke::kernel]] int first_least(int n, const int *x) {
  int at = -1, least = 99;
  for (int i = 0; i < n; ++i)
    if (x[i] < least) {
      least = x[i];
      at = i;
    }
  return at;
}

// REPORT: count: {{.*}}on a GPU, a thread for each iteration
// CUDA-LABEL: {{^}}count_
// CUDA: atomic
[[cuke::kernel]] void count(int n, const int *x, unsigned *bins) {
  for (int i = 0; i < n; ++i)
    ++bins[x[i] + 20];
}

[[cuke::kernel]] void rotate(int n, std::complex<float> *z) {
  for (int i = 0; i < n; ++i)
    z[i] *= std::complex<float>(3, 4);
}

// An index past 32 bits, with no memory behind it.
[[cuke::kernel]] std::int64_t far_indices(std::int64_t from, int n) {
  std::int64_t sum = 0;
  for (std::int64_t i = from; i < from + n; ++i)
    sum += i % 1009;
  return sum;
}

int main() {
  const int shapes[][2] = {{1, 1}, {3, 33}, {70, 5}, {2, 5000}, {300, 130}};
  for (const auto &[rows, columns] : shapes) {
    const int n = rows * columns, side = rows % 7 + 1;
    const auto x = numbers<int>(n);
    std::vector<int> y(n), z(n), deep(side * side * side * columns);
    columns_first(rows, columns, x.data(), y.data());
    four_deep(side, columns, deep.data());
    show("maps", y, deep);
    row_sums(rows, columns, x.data(), y.data());
    column_sums(rows, columns, x.data(), z.data());
    show("sums", y, z, lower_triangle(rows, columns, x.data()));
    reversed_rows(rows, columns, x.data(), y.data(), z.data());
    show("teams", y, z);
    std::vector<unsigned> bins(41, 5);
    count(n, x.data(), bins.data());
    show("scalars", first_least(n, x.data()), bins, far_indices(1LL << 40, n));
    std::vector<std::complex<float>> points(x.begin(), x.end());
    rotate(n, points.data());
    show("complex", points.back().real(), points.front().imag());
  }
}
