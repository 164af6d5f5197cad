// pow with a constant exponent, fmod and complex arithmetic are computed in
// line. They must agree with the library from denormals to infinities.
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %if x86_64 %{ env CUKE_ISA=sse2 %t && env CUKE_ISA=avx2 %t %}
// RUN: cuke-rewrite --targets=cpu %s -o %t.cpp -- -std=c++20
// RUN: %gxx %t.cpp %cuke_link -o %t.gcc && %t.gcc
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <random>
#include <vector>

// CHECK: powers: threaded and vectorized
template <int Halves, class T>
[[cuke::kernel]] void powers(const T *x, T *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = std::pow(x[i], T(Halves) / 2);
}

// CHECK: remainders: threaded and vectorized
template <class T>
[[cuke::kernel]] void remainders(const T *x, T divisor, T *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = std::fmod(x[i], divisor);
}

// CHECK: waves: threaded and vectorized
template <class Z> [[cuke::kernel]] void waves(const Z *x, Z *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = std::exp(x[i]);
}

// CHECK: squares: threaded and vectorized
template <class Z> [[cuke::kernel]] void squares(const Z *x, Z *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = x[i] * x[i];
}

static int faults = 0;

template <class T>
void expect(const char *what, T x, T got, long double exact, int ulps) {
  using limits = std::numeric_limits<T>;
  const T want = T(exact);
  const int exponent = std::max(std::ilogb(want), limits::min_exponent - 1);
  const bool is_right =
      std::isnan(want) ? std::isnan(got)
      : std::isinf(want)
          ? got == want
          : std::signbit(got) == std::signbit(want) &&
                std::abs(got - exact) <=
                    std::ldexp(1.0L * ulps, exponent + 1 - limits::digits);
  if (!is_right && ++faults < 20)
    std::printf("%s of %a is %a, not %La\n", what, double(x), double(got),
                exact);
}

template <class T> std::vector<T> special_values() {
  using limits = std::numeric_limits<T>;
  return {0,  T(-0.0), limits::infinity(),  -limits::infinity(), 1,
          -3, T(0.1),  limits::quiet_NaN(), limits::denorm_min()};
}

// Of every magnitude, with those of one magnitude side by side.
template <class T> std::vector<T> samples() {
  using limits = std::numeric_limits<T>;
  std::mt19937 random(1);
  std::uniform_real_distribution<T> fraction(-1, 1);
  std::vector<T> x = special_values<T>();
  // As floats, their 12th and -12th powers only just fail to overflow.
  x.insert(x.end(), {T(0x1.965feap+10), T(0x1.428a3p-11)});
  for (int e = limits::min_exponent - limits::digits; e <= limits::max_exponent;
       ++e)
    for (int k = 0; k < (std::abs(e) < 9 ? 999 : 16); ++k)
      x.push_back(std::ldexp(k % 4 ? fraction(random) : T(k) / 1000, e));
  return x;
}

template <class T, int... Halves> void check_powers() {
  const std::vector<T> x = samples<T>();
  std::vector<T> y(x.size());
  const auto check = [&](long double given) {
    const volatile long double exponent = given; // Or the compiler may fold it.
    for (std::size_t i = 0; i < x.size(); ++i)
      expect("pow", x[i], y[i], std::pow(x[i] * 1.0L, exponent), 4);
  };
  ((powers<Halves>(x.data(), y.data(), int(x.size())), check(Halves / 2.0L)),
   ...);
}

template <class T> void check_remainders() {
  const std::vector<T> x = samples<T>();
  std::vector<T> y(x.size()), divisors = special_values<T>();
  divisors.insert(divisors.end(), {T(0.004), std::numeric_limits<T>::max()});
  for (const T divisor : divisors) {
    remainders(x.data(), divisor, y.data(), int(x.size()));
    for (std::size_t i = 0; i < x.size(); ++i)
      expect("fmod", x[i], y[i], std::fmod(x[i], divisor), 0);
  }
}

template <class T> void check_complex() {
  std::vector<std::complex<T>> x;
  for (const T re : special_values<T>())
    for (const T im : special_values<T>())
      x.emplace_back(re, im);
  std::vector<std::complex<T>> y(x.size());
  const auto check = [&](const char *what, auto exact, int ulps) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      expect(what, x[i].real(), y[i].real(), exact(x[i]).real(), ulps);
      expect(what, x[i].imag(), y[i].imag(), exact(x[i]).imag(), ulps);
    }
  };
  // Sums that cancel would show a contraction.
  std::erase_if(x, [](auto z) { return z.real() == T(0.1); });
  squares(x.data(), y.data(), int(x.size()));
  check("square", [](auto z) { return z * z; }, 1);

  for (int k = -40'000; k <= 40'000; ++k)
    x.emplace_back(T(k) / 50, T(k % 1999) / 37);
  y.resize(x.size());
  waves(x.data(), y.data(), int(x.size()));
  check("exp", [](std::complex<long double> z) { return std::exp(z); }, 4);
}

template <class T> void check() {
  check_powers<T, -24, -8, -7, -6, -4, -3, -2, -1, 1, 2, 3, 5, 6, 7, 10, 12, 14,
               128>();
  check_remainders<T>();
  check_complex<T>();
}

int main() {
  check<float>();
  check<double>();
  return faults != 0;
}
