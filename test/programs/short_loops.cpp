// Rows of every short length, whose last vector is masked, and small triangular
// nests, which unroll.
// RUN: %same_everywhere
// RUN: not grep device=original %t.trace
#include "Inputs/data.h"
#include <algorithm>
#include <cstdint>

// REPORT: rows: vectorized: a sum into 'sum', a product into 'product'
// REPORT: rows: vectorized: a minimum into 'least', a selection into 'at'
// REPORT: rows: vectorized
[[cuke::kernel]] void rows(const float *x, const int *k, float *out, int count,
                           int length) {
  for (int i = 0; i < count; ++i) {
    const float *row = x + i * length;
    float sum = 0, product = 1, least = 99;
    for (int j = 0; j < length; ++j) {
      sum += row[j] + 1;
      product *= row[j] > 0 ? 1.0f : -1.0f;
    }
    int at = -1, last = -1;
    for (int j = 0; j < length; ++j)
      if (row[j] < least) {
        least = row[j];
        at = j;
      }
    for (int j = 0; j < length; ++j)
      if (k[j] < 3)
        last = j;
    out[i] = product * (sum + float(1000 * (at + 70 * last))) + least;
  }
}

// REPORT: narrow: threaded and vectorized: a sum
template <class T> [[cuke::kernel]] int narrow(const T *x, T *y, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i] + 1;
    if (x[i] > 3)
      y[i] += x[i];
  }
  return sum;
}

// REPORT: median: threaded and vectorized
[[cuke::kernel]] void median(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i) {
    float near[7];
    for (int a = 0; a < 7; ++a)
      near[a] = x[i + a];
    for (int a = 0; a < 4; ++a)
      for (int b = a + 1; b < 7; ++b)
        if (near[b] < near[a])
          std::swap(near[a], near[b]);
    y[i] = near[3];
  }
}

// REPORT: eliminate: threaded and vectorized
[[cuke::kernel]] void eliminate(const unsigned *x, unsigned *y, int n) {
  for (int b = 0; b < n; ++b) {
    unsigned lower[4][4];
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j <= i; ++j) {
        lower[i][j] = x[b + 4 * i + j];
        for (int k = 0; k < j; ++k)
          lower[i][j] -= lower[i][k] * lower[j][k];
      }
    y[b] = lower[3][3];
  }
}

// REPORT: columns: threaded and vectorized
[[cuke::kernel]] void columns(const float *x, float *sums, int count,
                              int length) {
  for (int j = 0; j < length; ++j) {
    float sum = 0;
    for (int i = 0; i < count; ++i)
      sum += x[i * length + j];
    sums[j] = 2 * sum;
  }
}

template <class T> void show_narrow(int n) {
  const auto x = numbers<T>(n);
  auto y = numbers<T>(n + 64);
  const int sum = narrow(x.data(), y.data(), n);
  show("narrow", sum, y);
}

int main() {
  for (int n = 0; n <= 70; ++n) {
    const auto x = numbers<float>(3 * n + 6, 1, 9);
    const auto k = numbers<int>(n, 1, 20);
    std::vector<float> out(3), y(n);
    rows(x.data(), k.data(), out.data(), 3, n);
    columns(x.data(), y.data(), 3, n);
    show("rows", out, y);
    show_narrow<std::int8_t>(n);
    show_narrow<std::int16_t>(n);
    median(x.data(), y.data(), n);
    const auto entries = numbers<unsigned>(n + 15, 0, 99);
    std::vector<unsigned> pivots(n);
    eliminate(entries.data(), pivots.data(), n);
    show("triangles", y, pivots);
  }
}
