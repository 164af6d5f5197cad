// The math functions that a CPU device calls in vectors are within 4 ULP,
// whatever the other lanes hold. Those that are not stay out of vectors.
// RUN: %opencl_cxx -O0 -fplugin-arg-cuke-dump-opencl %s -o %t 2> %t.cl
// RUN: grep -q 'vstore16(.*tanh(' %t.cl && not grep 'vstore16(.*pow(' %t.cl
// RUN: %on_pocl %t 2>&1 | FileCheck %s --implicit-check-not=wrong
// CHECK-COUNT-2: tabulate device=opencl
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

constexpr int common = 7, others = 2;

template <class T> void apply_common(T x, T *out, long stride) {
  const T results[common] = {std::sqrt(x), std::exp(x), std::exp2(x),
                             std::log(x), std::erf(x), std::tanh(x),
                             // cuke keeps erfc of doubles off a device.
                             sizeof(T) == 4 ? T(std::erfc(float(x))) : x};
  for (int k = 0; k < common; ++k)
    out[k * stride] = results[k];
}

template <class T> void apply_others(T x, T *out, long stride) {
  out[0] = std::pow(x, T(1.5));
  out[stride] = std::sin(x);
}

template <class T>
[[cuke::kernel]] void tabulate(long n, const T *x, T *out, T *more) {
  for (long i = 0; i < n; ++i)
    apply_common(x[i], out + i, n);
  for (long i = 0; i < n - 1; ++i)
    apply_others(x[i + 1], more + i + 1, n);
}

template <class T> void check() {
  constexpr long n = 40'000;
  const T special[] = {0,   -T(0),    1,         INFINITY, -INFINITY,
                       NAN, T(1e-40), T(1e-310), T(1e30)};
  std::minstd_rand random;
  std::vector<T> x(n), found(n * (common + others));
  for (T &value : x) {
    const T fraction = T(random() % 20'001) / 10'000 - 1;
    const int kind = int(random() % 4);
    value = kind == 0
                ? special[random() % std::size(special)]
                : std::ldexp(fraction, kind == 1 ? int(random() % 80) - 40 : 2);
  }
  tabulate(n, x.data(), found.data(), &found[n * common]);
  for (long i = 1; i < n; ++i) {
    long double exact[common + others];
    apply_common<long double>(x[i], exact, 1);
    apply_others<long double>(x[i], exact + common, 1);
    if (sizeof(T) == 4)
      exact[common - 1] = std::erfc(exact[common - 1]);
    for (int k = 0; k < common + others; ++k) {
      const T want = T(exact[k]), got = found[k * n + i];
      const T ulp =
          std::nextafter(std::abs(want), T(INFINITY)) - std::abs(want);
      if (std::isnan(want)
              ? !std::isnan(got)
              : got != want && !(std::abs(got - exact[k]) <= 4 * ulp))
        std::printf("wrong: function %d at %g is %.17g, not %.17g\n", k, x[i],
                    got, want);
    }
  }
}

int main() {
  check<float>();
  check<double>();
}
