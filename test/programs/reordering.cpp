// Loops that are fused, split, swapped or tiled, and the arrays between them.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py < %t.trace
#include "Inputs/data.h"
#include <algorithm>

// REPORT: chain: threaded and vectorized: a sum
// REPORT: chain: {{.*}}fused with the loop at line
[[cuke::kernel]] double chain(int n, const double *x, double *y) {
  std::vector<double> twice(n);
  for (int i = 0; i < n; ++i)
    twice[i] = 2 * x[i];
  std::vector<double> more(n, 3.0);
  for (int i = 0; i < n; ++i)
    y[i] = twice[i] + 1;
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += y[i] - twice[i] * more[i];
  return sum;
}

// REPORT: blur: {{.*}}'across' is computed one band at a time
[[cuke::kernel]] void blur(int height, int width, const int *in, int *out) {
  std::vector<int> across(height * width, 7);
  for (int y = 0; y < height; ++y)
    for (int x = 1; x < width - 1; ++x)
      across[y * width + x] = in[y * width + x - 1] + 2 * in[y * width + x + 1];
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      out[y * width + x] = across[std::max(y - 2, 0) * width + x] -
                           across[std::min(y + 1, height - 1) * width + x];
}

// REPORT: halve: {{.*}}is computed one band at a time
[[cuke::kernel]] long halve(int n, const int *x) {
  std::vector<int> square(2 * n + 3), step(2 * n + 2);
  for (int i = 0; i < 2 * n + 3; ++i)
    square[i] = x[i] * x[i];
  for (int i = 0; i < 2 * n + 2; ++i)
    step[i] = square[i + 1] - square[i] * 3;
  long sum = 0;
  for (int i = 0; i < n; ++i)
    sum += step[2 * i] ^ step[2 * i + 2];
  return sum;
}

// REPORT: split: {{.*}}split into 2 loops
[[cuke::kernel]] void split(int n, unsigned *a, unsigned *b,
                            const unsigned *c) {
  for (int i = 1; i < n; ++i) {
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * 3 + 1;
  }
}

// REPORT: lagging: threaded and vectorized{{.*}}is computed again
[[cuke::kernel]] int lagging(int n, const unsigned *x, unsigned *y) {
  unsigned last = 3, older = 5;
  for (int i = 0; i < n; ++i) {
    y[i] = x[i] - last + 2 * older;
    older = last;
    last = x[i] * 7;
  }
  return int(older % 1000);
}

// REPORT: swap: {{.*}}interchanged with the loop at line
[[cuke::kernel]] void swap(int m, int n, unsigned *a) {
  for (int j = 1; j < n; ++j)
    for (int i = 0; i < m; ++i)
      a[i * n + j] += a[i * n + j - 1] * 5;
}

// REPORT: scratch: threaded{{.*}}each iteration has its own copy of 'row'
[[cuke::kernel]] void scratch(int planes, int m, int n, int *a, int *row) {
  for (int p = 0; p < planes; ++p)
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j)
        row[j] = a[(p * m + i) * n + j] + j;
      for (int j = 0; j < n; ++j)
        a[(p * m + i) * n + j] = row[n - 1 - j] - row[j] * 2;
    }
}

// REPORT: columns: threaded
[[cuke::kernel]] void columns(int m, int n, float *a, float *sums, float *t) {
  for (int j = 0; j < n; ++j) {
    const float first = sums[j];
    float sum = 0;
    for (int i = 0; i < m; ++i)
      a[i * n + j] = sum += a[i * n + j] + first;
    sums[j] = sum - first;
  }
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j)
      t[j * m + i] = a[i * n + j];
}

// REPORT: escape: threaded and vectorized
[[cuke::kernel]] void escape(int n, const unsigned *start, int *steps) {
  for (int i = 0; i < n; ++i) {
    int count = 0;
    for (unsigned x = start[i]; x > 1 && count < 50; ++count)
      x = x & 1 ? 3 * x + 1 : x >> 1;
    steps[i] = count;
  }
}

int main() {
  for (const int n : sizes) {
    auto x = numbers<double>(n + 1), y = x;
    show("chain", chain(n, x.data(), y.data()));
    show("in place", chain(n, x.data(), x.data()));
    show("shifted", chain(n, y.data(), y.data() + 1));
    show("halve", halve(n, numbers<int>(2 * n + 3).data()));
    auto a = numbers<unsigned>(n, 0, 99), b = a, c = numbers<unsigned>(n);
    std::vector<int> steps(n);
    escape(n, a.data(), steps.data());
    split(n, a.data(), b.data(), c.data());
    split(n, b.data(), c.data(), c.data());
    show("lagging", lagging(n, a.data(), b.data()));
    show("in place", lagging(n, a.data(), a.data()));
    show("flat", x, y, a, b, c, steps);
  }
  for (const int m : {0, 1, 3, 407})
    for (const int n : {0, 1, 2, 35, 1103}) {
      auto in = numbers<int>(2 * m * n), out = in, row = numbers<int>(n);
      blur(m, n, in.data(), out.data());
      blur(m, n, in.data(), in.data());
      scratch(2, m, n, out.data(), row.data());
      auto u = numbers<unsigned>(m * n);
      swap(m, n, u.data());
      auto a = numbers<float>(m * n), t = a, sums = numbers<float>(n);
      columns(m, n, a.data(), sums.data(), t.data());
      show("planes", in, out, row, u, a, t, sums);
    }
}
