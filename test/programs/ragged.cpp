// Rows of a sparse matrix, of very different lengths.
// RUN: %same_everywhere
// RUN: FileCheck %s < %t.trace
// RUN: FileCheck %s < %t.sim.trace
#include "Inputs/data.h"
#include <span>

// REPORT: sampled: threaded{{.*}}that its rows lie in order
[[cuke::kernel]] void sampled(int rows, int dim, const int *start,
                              const int *column, const float *a, const float *b,
                              float *out) {
  for (int i = 0; i < rows; ++i)
    for (int k = start[i]; k < start[i + 1]; ++k) {
      float sum = 0;
      for (int j = 0; j < dim; ++j)
        sum += a[i * dim + j] * b[column[k] * dim + j];
      out[k] = sum;
    }
}

// REPORT: centred: threaded{{.*}}that its rows lie in order
[[cuke::kernel]] void centred(std::span<const long> start,
                              std::span<float> values,
                              std::span<float> largest) {
  for (std::size_t i = 0; i < largest.size(); ++i) {
    float most = -99;
    for (long k = start[i]; k < start[i + 1]; ++k)
      most = values[k] > most ? values[k] : most;
    for (long k = start[i]; k < start[i + 1]; ++k)
      values[k] -= most;
    largest[i] = most;
  }
}

// It reaches into the next row.
// REPORT: spills: sequential
[[cuke::kernel]] void spills(int rows, const int *start, float *values) {
  for (int i = 0; i < rows; ++i)
    for (int k = start[i]; k < start[i + 1]; ++k)
      values[k + 1] = values[k] + 1;
}

// REPORT: times_dense: threaded
[[cuke::kernel]] void times_dense(int rows, int dim, const int *start,
                                  const int *column, const float *value,
                                  const float *b, float *out) {
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < dim; ++j)
      out[i * dim + j] = 0;
    for (int k = start[i]; k < start[i + 1]; ++k)
      for (int j = 0; j < dim; ++j)
        out[i * dim + j] += value[k] * b[column[k] * dim + j];
  }
}

void check(const std::vector<int> &start, int entries) {
  constexpr int dim = 19, columns = 50;
  const int rows = int(start.size()) - 1;
  const auto column = numbers<int>(entries, 0, columns - 1);
  const auto a = numbers<float>(rows * dim, -2, 2),
             b = numbers<float>(columns * dim, -2, 2);
  std::vector<float> values(entries + 1), largest(rows), product(rows * dim);
  sampled(rows, dim, start.data(), column.data(), a.data(), b.data(),
          values.data());
  show("sampled", values);
  times_dense(rows, dim, start.data(), column.data(), values.data(), b.data(),
              product.data());
  show("times_dense", product);
  centred(std::vector<long>(start.begin(), start.end()), values, largest);
  show("centred", values, largest);
  spills(rows, start.data(), values.data());
  show("spills", values);
}

int main() {
  std::vector<int> start = {0};
  for (const int length : numbers<int>(700, -5, 20))
    start.push_back(start.back() + (length == 20 ? 2000
                                    : length < 0 ? 0
                                                 : length));
  // CHECK:      sampled device={{cpu|sim}} launches={{[1-9]}}
  // CHECK-NEXT: times_dense device={{cpu|sim}} launches={{[1-9]}}
  // CHECK-NEXT: centred device={{cpu|sim}} launches={{[1-9]}}
  check(start, start.back());
  // Rows overlap.
  start[300] = start[600] = 5;
  check(start, start.back());
  check({0, 0, 0}, 0);
  check({4}, 4);
}
