// Each way to lay loops over a grid, with each kind of memory and number.
// RUN: %same_on_opencl
// RUN: FileCheck %s < %t.report
// RUN: grep -q "float16 .*exp2(" %t.report
#include "Inputs/digest.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstring>
#include <cuke/cuke.h>

using std::vector;

// Names that OpenCL C keeps for itself, and scalars of every size.
[[cuke::kernel]] void scalars(int kernel, bool global, signed char local,
                              short half, double constant, const bool *uint,
                              const unsigned char *dot, float *barrier) {
  for (int i = 0; i < kernel; ++i)
    barrier[i] = uint[i] == global
                     ? float(std::min<short>(half, short(dot[i] * local)))
                     : float(constant * std::countr_zero(unsigned(dot[i])) +
                             std::countl_zero(dot[i]));
}

// The base lies far outside what is copied, and the floats out of alignment.
[[cuke::kernel]] void odd_places(int first, int n, const char *bytes,
                                 float *out) {
  for (int i = first; i < n; ++i) {
    float value;
    std::memcpy(&value, bytes + 1 + 4 * i, sizeof value);
    out[n - 1 - i] = std::sqrt(value * value) / 4;
  }
}

// A CPU runs maps with math functions in vectors.
[[cuke::kernel]] void in_vectors(int n, bool flip, const float *x,
                                 const long *k, float *y, double *z) {
  for (int i = 0; i < n; ++i) {
    const float v = x[i], grown = std::round(std::exp2(std::fmod(v, 7.0f)));
    const bool odd = k[i] % 2 != 0, large = grown >= 8;
    y[i] = odd < large ? -grown : std::fabs(grown - float(i * 3 << 2)) + odd;
    z[i] = (odd || flip) && v != 3 ? std::floor(std::log(v + 1.5))
                                   : double(std::max(k[i] - 9, long(i >> 1)));
  }
}

[[cuke::kernel]] void tables(const vector<int> &x, vector<int> &y) {
  static constexpr int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
  for (size_t i = 0; i < x.size(); ++i) {
    int seen[20] = {};
    for (int k = 0; k < x[i]; ++k)
      seen[(k * 7) % 20] += primes[k % 8];
    y[i] = seen[x[i]] + seen[7];
  }
}

[[cuke::kernel]] void products(int n, const std::complex<float> *z,
                               float *out) {
  const std::complex<float> huge(INFINITY, NAN);
  for (int i = 0; i < n; ++i)
    out[i] = (z[i] * z[i]).real() + float(std::isinf((z[i] * huge).real()));
}

[[cuke::kernel]] double summary(const vector<float> &x) {
  double sum = 0;
  float least = 100;
  int where = -1;
  bool any = false;
  for (int i = 0; i < int(x.size()); ++i) {
    sum += x[i];
    any |= x[i] > 17;
    if (x[i] < least) {
      least = x[i];
      where = i;
    }
  }
  return sum + 1e6 * where + any * 0.5;
}

// Rows differ in length, and each has two merges with stores between.
[[cuke::kernel]] long centre(int rows, int width, int *a) {
  long total = 0;
  for (int i = 0; i < rows; ++i) {
    int most = 0, sum = 0;
    for (int j = 0; j < width - i; ++j)
      most = std::max(most, a[i * width + j]);
    for (int j = 0; j < width; ++j)
      a[i * width + j] -= most;
    for (int j = 0; j < width; ++j)
      sum += a[i * width + width - 1 - j];
    total += long(sum) * i;
  }
  return total;
}

[[cuke::kernel]] void matmul(int m, int n, int depth, const float *a,
                             const float *b, float *c) {
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// An inspector finds the range of `x`, and then its pages.
[[cuke::kernel]] void tally(int n, const int *at, const int *x, long *bins) {
  for (int i = 0; i < n; ++i)
    bins[i % 5 + at[i] % 3] += x[at[i] * 700];
}

[[cuke::kernel]] cuke::tensor<int, 1> offsets(const cuke::tensor<int, 1> &x) {
  return inclusive_scan(cuke::filter(x, [](int v) { return v % 3 != 0; }));
}

[[cuke::pure("return 2 * x;")]] int twice(int x) __asm__("doubled");
extern "C" int doubled(int x) { return 2 * x; }

// CHECK: on a GPU, not through OpenCL, as 'twice' has only a CUDA version
[[cuke::kernel]] void calls(vector<int> &x, bool wanted) {
  for (int &v : x)
    v += 1;
  if (wanted)
    for (size_t i = 0; i < x.size() / 2; ++i)
      x[i] = twice(x[i]);
}

int main() {
  for (const int n : {1, 37, 700}) {
    vector<float> out(n);
    const auto flags = numbers<char>(n, 2);
    scalars(n, true, -3, -20, 0.25, reinterpret_cast<const bool *>(&flags[0]),
            numbers<unsigned char>(n).data(), out.data());
    show("scalars", out);

    const auto x = numbers<float>(2 * n + 9000);
    vector<char> bytes(1 + 4 * x.size());
    std::memcpy(&bytes[1], x.data(), 4 * x.size());
    odd_places(9000, 9000 + n, bytes.data(), out.data());
    show("odd_places", out);
    products(n, reinterpret_cast<const std::complex<float> *>(&x[0]), &out[0]);
    show("products", out);
    vector<double> wide(n);
    in_vectors(n, n > 100, x.data(), numbers<long>(n).data(), &out[0],
               &wide[0]);
    show("in_vectors", out);
    show("in_vectors", wide);
    std::printf("%.1f\n", summary(numbers<float>(n)));

    vector<int> y(n);
    tables(numbers<int>(n), y);
    calls(y, true);
    show("tables", y);

    auto a = numbers<int>(9 * n);
    std::printf("%ld\n", centre(9, n, a.data()));
    show("centre", a);

    vector<long> bins(7);
    tally(n, numbers<int>(n).data(), numbers<int>(19 * 700).data(), &bins[0]);
    show("tally", bins);

    cuke::tensor<int, 1> list(n);
    std::ranges::copy(numbers<int>(n), list.begin());
    show("offsets", offsets(list));
  }
  vector<float> c(40 * 70);
  const auto a = numbers<float>(40 * 19), b = numbers<float>(19 * 70);
  matmul(40, 70, 19, a.data(), b.data(), c.data());
  show("matmul", c);
}
