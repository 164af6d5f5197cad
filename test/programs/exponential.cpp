// The vector exp stays within 2 ULP from underflow to overflow. While its
// results are normal, -ffast-math does no harm and a rounding mode little.
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %if x86_64 %{ env CUKE_ISA=sse2 %t %}
// RUN: %cuke_cxx -ffast-math %s -o %t.fast && %t.fast
// RUN: cuke-rewrite %s -o %t.cpp -- -std=c++20
// RUN: %gxx -ffast-math %t.cpp %cuke_link -o %t.gcc && %t.gcc
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

// CHECK: powers: threaded and vectorized
template <class T> [[cuke::kernel]] void powers(const T *x, T *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = std::exp(x[i]);
}

template <class T> bool is_right(T x, T got, long double ulps) {
  using limits = std::numeric_limits<T>;
  const volatile long double wide = x; // Or the compiler may narrow the call.
  const long double exact = std::exp(wide);
#ifdef __FAST_MATH__
  if (exact < limits::min() || exact > limits::max())
    return true;
#endif
  if (std::isnan(x))
    return std::isnan(got);
  if (exact > limits::max() || exact == 0 || x == 0)
    return got == T(exact);
  const int exponent = std::max(std::ilogb(exact), limits::min_exponent - 1);
  return std::abs(got - exact) <=
         std::ldexp(ulps, exponent + 1 - limits::digits);
}

template <class T> bool check(T reach, int mode = FE_TONEAREST) {
  std::vector<T> x = {0, T(1e-30), T(-1e-30)};
#ifndef __FAST_MATH__
  x.insert(x.end(), {T(INFINITY), T(-INFINITY), T(NAN)});
  if (mode == FE_TONEAREST)
    x.insert(x.end(), {T(1e30), T(-1e30)});
#endif
  constexpr int steps = 200'003;
  for (int i = -steps; i <= steps; ++i)
    x.push_back(reach * T(i) / steps);
  std::vector<T> y(x.size());
  std::fesetround(mode);
  powers(x.data(), y.data(), int(x.size()));
  std::fesetround(FE_TONEAREST);
  for (std::size_t i = 0; i < x.size(); ++i)
    if (!is_right(x[i], y[i], mode == FE_TONEAREST ? 2 : 4)) {
      std::printf("exp(%a) is not %a\n", double(x[i]), double(y[i]));
      return false;
    }
  return true;
}

int main() {
  for (const int mode : {FE_UPWARD, FE_DOWNWARD})
    if (!check(80.0f, mode) || !check(700.0, mode))
      return 1;
  return !(check(200.0f) && check(1500.0));
}
