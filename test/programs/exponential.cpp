// The vector exp stays within 2 ULP from underflow to overflow, even under
// -ffast-math while its results are normal.
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %if x86_64 %{ env CUKE_ISA=sse2 %t %}
// RUN: %cuke_cxx -ffast-math %s -o %t.fast && %t.fast
// RUN: cuke-rewrite %s -o %t.cpp -- -std=c++20
// RUN: %gxx -ffast-math %t.cpp %cuke_link -o %t.gcc && %t.gcc
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

// CHECK: powers: threaded and vectorized
template <class T> [[cuke::kernel]] void powers(const T *x, T *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = std::exp(x[i]);
}

template <class T> bool is_right(T x, T got) {
  using limits = std::numeric_limits<T>;
  const volatile long double wide = x; // Or the compiler may narrow the call.
  const long double exact = std::exp(wide);
#ifdef __FAST_MATH__
  if (exact < limits::min() || exact > limits::max())
    return true;
#endif
  if (exact > limits::max() || exact == 0 || x == 0)
    return got == T(exact);
  const int exponent = std::max(std::ilogb(exact), limits::min_exponent - 1);
  return std::abs(got - exact) <=
         std::ldexp(2.0L, exponent + 1 - limits::digits);
}

template <class T> bool check(T reach) {
  std::vector<T> x = {0, T(1e-30), T(-1e-30), T(1e30), T(-1e30)};
  constexpr int steps = 200'003;
  for (int i = -steps; i <= steps; ++i)
    x.push_back(reach * T(i) / steps);
  std::vector<T> y(x.size());
  powers(x.data(), y.data(), int(x.size()));
  for (std::size_t i = 0; i < x.size(); ++i)
    if (!is_right(x[i], y[i])) {
      std::printf("exp(%a) is not %a\n", double(x[i]), double(y[i]));
      return false;
    }
  return true;
}

int main() { return !(check(110.0f) && check(760.0)); }
