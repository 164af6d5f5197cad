// Windows that the ends of an array cut short, and pixels of a few channels.
// RUN: %same_everywhere
// RUN: grep -v widths %t.trace | not grep device=original
#include "Inputs/data.h"
#include <algorithm>
#include <cstdint>

// REPORT: moving_sum: threaded and vectorized
[[cuke::kernel]] void moving_sum(const float *x, float *y, int n, int radius) {
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    int count = 0;
    for (int j = std::max(0, i - radius); j <= std::min(n - 1, i + radius);
         ++j) {
      sum += x[j] * float(j - i + 3);
      ++count;
    }
    y[i] = sum + float(count);
  }
}

// Either operand may be the longer.
// REPORT: convolve: threaded and vectorized
[[cuke::kernel]] void convolve(const int *a, long n, const int *b, long m,
                               int *y) {
  for (long i = 0; i < n + m - 1; ++i) {
    int sum = 0;
    for (long k = std::max(0L, i - n + 1); k <= std::min(i, m - 1); ++k)
      sum += a[i - k] * b[k];
    y[i] = sum;
  }
}

// A negative radius leaves no window, even if twice it wraps round.
[[cuke::kernel]] void widths(long *y, long n, long radius) {
  for (long i = 0; i < n; ++i) {
    y[i] = 1;
    for (long j = std::max(0L, i - radius); j < std::min(n, i + radius); ++j)
      y[i] += j % 3;
  }
}

// Both short loops unroll, so the array becomes values.
// REPORT: patches: threaded and vectorized
[[cuke::kernel]] void patches(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i) {
    float patch[25];
    for (int a = 0; a < 5; ++a)
      for (int b = 0; b < 5; ++b)
        patch[a * 5 + b] = x[i + a * 5 + b];
    y[i] = patch[3] * patch[24];
  }
}

// REPORT: mix: threaded: a map
// REPORT: mix: vectorized: in mix<std::integral_constant
// REPORT: mix: vectorized: in mix<int>
template <class Count>
[[cuke::kernel]] void mix(const std::uint8_t *in, std::uint8_t *out, int height,
                          int width, Count channels) {
  for (int y = 1; y < height; ++y)
    for (int x = 1; x < width; ++x)
      for (int c = 0; c < channels; ++c)
        out[(y * width + x) * channels + c] =
            in[((y - 1) * width + x) * channels + c] / 2 +
            in[(y * width + x - 1) * channels + c] / 4;
}

int main() {
  for (const int n : {2, 7, 45, 203, 3000}) {
    // The guard must see that no window reaches the output next door.
    auto both = numbers<float>(2L * n, 0, 9);
    for (const int radius : {0, 1, 5, 30, 150}) {
      moving_sum(both.data(), both.data() + n, n, radius);
      show("moving", both);
    }
    std::vector<long> counts(n);
    for (const long radius : {4L, -4L, -(1L << 62) - 4}) {
      widths(counts.data(), n, radius);
      show("widths", counts);
    }
    patches(numbers<float>(n + 24).data(), both.data(), n);
    show("patches", both);
    for (const int m : {1, 5, 45, 300}) {
      const auto a = numbers<int>(n), b = numbers<int>(m);
      std::vector<int> y(n + m - 1);
      convolve(a.data(), n, b.data(), m, y.data());
      show("convolve", y);
    }
    const auto in = numbers<std::uint8_t>(n * 20L, 0, 255);
    auto out = in;
    mix(in.data(), out.data(), 5, n, std::integral_constant<int, 3>());
    show("three", out);
    for (const int channels : {1, 4}) {
      mix(in.data(), out.data(), 5, n, channels);
      show("channels", out);
    }
  }
}
