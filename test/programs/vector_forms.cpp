// Each way in which a vector loop reaches memory or takes a branch.
// RUN: %same_everywhere
// RUN: not grep device=original %t.trace
#include "Inputs/data.h"
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

// REPORT: reversed: threaded and vectorized
[[cuke::kernel]] void reversed(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] != 3)
      y[n - 1 - i] = x[i] * 2;
}

// REPORT: interleaved: threaded and vectorized
[[cuke::kernel]] void interleaved(const std::uint8_t *rgb, std::uint8_t *grey,
                                  int n) {
  for (int i = 0; i < n; ++i)
    grey[i] =
        (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

// REPORT: bytes: threaded and vectorized
[[cuke::kernel]] void bytes(const std::uint8_t *a, const std::uint8_t *b,
                            std::uint8_t *out, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = std::min(a[i] + b[i], 255) ^ (a[i] + b[i] + 1) >> 1 ^
             std::abs(a[i] - b[i]) ^ a[i] * 3;
}

// REPORT: gathered: threaded and vectorized
[[cuke::kernel]] void gathered(std::span<const float> table, const int *at,
                               float *y, int n) {
  for (int i = 0; i < n; ++i) {
    float x = at[i] >= 0 ? table[at[i]] : 1;
    y[i] = std::sqrt(x * x) + std::floor(x / 4) + std::copysign(x, y[i]);
  }
}

// REPORT: branches: threaded and vectorized
[[cuke::kernel]] void branches(const double *x, const int *k, double *y,
                               float *z, int n, bool flip) {
  for (int i = 0; i < n; ++i) {
    if (k[i] == 0)
      continue;
    if (x[i] > 0) {
      y[i] = flip ? -x[i] / k[i] : x[i];
      if (k[i] & 1)
        z[i] = float(i);
    } else {
      y[i] = std::fmin(x[i], y[i]);
    }
  }
}

// REPORT: flags: threaded and vectorized
[[cuke::kernel]] void flags(const float *x, const bool *in, bool *out, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = in[i] != (x[i] > 0);
}

// The loop over j runs in lanes, round the loop over k.
// REPORT: matmul: threaded and vectorized: a contraction
// REPORT: matmul: vectorized: a map
// REPORT: matmul: within a faster loop: a sum
[[cuke::kernel]] void matmul(const float *a, const float *b, float *c, int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; ++k)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

// REPORT: extended: threaded: {{.*}}there are no vectors of long double
[[cuke::kernel]] void extended(const double *x, double *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = double(x[i] / 3.0L);
}

int main() {
  static bool in[400'001], out[400'001];
  for (int n : sizes) {
    const auto x = numbers<float>(n), table = numbers<float>(21);
    const auto wide = numbers<double>(n);
    const auto k = numbers<int>(n);
    const auto rgb = numbers<std::uint8_t>(3L * n, 0, 255);
    auto y = numbers<float>(n);
    auto w = numbers<double>(n);
    std::vector<std::uint8_t> grey(n), mixed(n);
    reversed(x.data(), y.data(), n);
    interleaved(rgb.data(), grey.data(), n);
    bytes(rgb.data(), rgb.data() + n, mixed.data(), n);
    show("contiguous", y, grey, mixed);
    gathered(table, k.data(), y.data(), n);
    branches(wide.data(), k.data(), w.data(), y.data(), n, n % 2);
    show("masked", y, w);
    std::transform(k.begin(), k.end(), in, [](int v) { return v > 0; });
    flags(x.data(), in, out, n);
    extended(wide.data(), w.data(), n);
    show("types", std::vector<int>(out, out + n), w);
  }
  for (int n : {0, 3, 67}) {
    const auto a = numbers<float>(n * n), b = numbers<float>(n * n);
    std::vector<float> c(n * n);
    matmul(a.data(), b.data(), c.data(), n);
    show("matmul", c);
  }
}
