// Indices that are clamped, mirrored or wrapped round, at every position of a
// border within a vector.
// RUN: %same_everywhere
// RUN: grep -v masked %t.trace | not grep device=original
// RUN: grep -q 'masked device=cpu' %t.trace
#include "Inputs/data.h"
#include <algorithm>
#include <cstdint>
#include <span>

using floats = std::span<const float>;

// REPORT: periodic: threaded and vectorized
[[cuke::kernel]] void periodic(floats x, float *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = x[(i + 1) % n] - 2 * x[(i - 1 + n) % n] + 4 * x[(i + 2 + n) % n] +
           8 * x[i == 0 ? n - 1 : i - 1] + 16 * x[i + 1 != n ? i + 1 : 0];
}

// REPORT: variation: threaded and vectorized
[[cuke::kernel]] double variation(const std::vector<double> &x) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    sum += x[(i + 1) % x.size()] * x[i];
  return sum;
}

// REPORT: smooth: threaded and vectorized
// REPORT: smooth: within a faster loop
[[cuke::kernel]] void smooth(floats x, float *y, int n, int radius) {
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int k = -radius; k <= radius; ++k)
      sum += float(k + 9) * x[std::clamp(i + k, 0, n - 1)];
    y[i] = sum;
  }
}

// REPORT: mirror: threaded and vectorized
[[cuke::kernel]] void mirror(floats x, float *y, int n, int shift) {
  for (int i = 0; i < n; ++i) {
    const int moved = i + shift, inside = moved < 0 ? -moved : moved;
    y[i] = x[inside >= n ? 2 * n - 2 - inside : inside] +
           2 * x[std::max(n - 9 - i, 0)] + 4 * x[std::min(2 * i, n - 1)];
  }
}

// The mask need not be a run of low bits, and the sum may wrap.
// REPORT: masked: threaded and vectorized
[[cuke::kernel]] void masked(floats x, float *y, unsigned n, unsigned shift,
                             unsigned mask, unsigned period) {
  for (unsigned i = 0; i < n; ++i)
    y[i] = x[(i + shift) & mask] + 64 * x[(i + shift) % period];
}

// REPORT: flat: threaded and vectorized
[[cuke::kernel]] void flat(floats x, float *y, int n, int first, int width) {
  for (int i = 0; i < n; ++i)
    y[i] = x[99 + (i + first) % width] + 64 * x[99 + (i + first) / width];
}

// REPORT: life: vectorized
[[cuke::kernel]] void life(const std::vector<std::uint8_t> &cells,
                           std::vector<std::uint8_t> &next, int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      int alive = 0;
      for (int a = -1; a <= 1; ++a)
        for (int b = -1; b <= 1; ++b)
          if (a || b)
            alive += cells[(i + a + n) % n * n + (j + b + n) % n];
      next[i * n + j] = alive == 3 || (alive == 2 && cells[i * n + j]);
    }
}

int main() {
  const auto x = numbers<float>(100'200);
  for (const int n : {1, 2, 15, 16, 17, 32, 33, 64, 97, 128, 100'000}) {
    std::vector<float> y(n);
    periodic(x, y.data(), n);
    show("periodic", y, variation(numbers<double>(n)));
    for (const int radius : {0, 1, 17}) {
      smooth(x, y.data(), n, radius);
      show("smooth", y);
    }
    const auto cells = numbers<std::uint8_t>(n < 200 ? n * n : 1, 0, 1);
    auto next = cells;
    life(cells, next, n < 200 ? n : 1);
    show("life", next);
  }
  std::vector<float> y(200);
  for (int shift = -34; shift <= 34; ++shift) {
    mirror(x, y.data(), 200, shift);
    show("mirror", y);
    for (const unsigned mask : {0U, 63U, 127U, 126U, 95U}) {
      masked(x, y.data(), 200, unsigned(shift), mask, mask + 5);
      show("masked", y);
    }
    for (const int width : {1, 3, 32, 77, -50}) {
      flat(x, y.data(), 200, shift, width);
      show("flat", y);
    }
  }
}
