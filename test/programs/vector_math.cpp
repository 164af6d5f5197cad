// Vector math stays within 4 ULP, and keeps the meaning of special values.
// RUN: %cuke_cxx -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %if x86_64 %{ env CUKE_ISA=sse2 %t && env CUKE_ISA=avx2 %t %}
// RUN: %cuke_cxx -DCUKE_PORTABLE_WIDTH=64 %s -o %t.64 && %t.64
// RUN: cuke-rewrite %s -o %t.cpp -- -std=c++20
// RUN: %gxx %t.cpp %cuke_link -o %t.gcc && %t.gcc
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

// CHECK: several: threaded and vectorized
template <class T>
[[cuke::kernel]] void several(const T *x, T *e, T *l, T *p, T *t, T *c, int n) {
  for (int i = 0; i < n; ++i) {
    e[i] = std::exp(x[i]);
    l[i] = std::log(x[i]);
    p[i] = std::atan2(x[i], T(3));
    t[i] = std::tanh(x[i]);
    c[i] = std::erfc(x[i]);
  }
}

template <class T> int wrong(T got, long double exact) {
  const T want = T(exact), ulp = std::nextafter(want, T(INFINITY)) - want;
  const bool is_special = std::isinf(want) || exact == 0;
  if (std::isnan(want) ? std::isnan(got)
      : is_special     ? got == want && std::signbit(got) == std::signbit(want)
                       : std::abs(got - exact) <= 4 * ulp)
    return 0;
  std::printf("%La is not %La\n", (long double)got, exact);
  return 1;
}

template <class T> int check() {
  using limits = std::numeric_limits<T>;
  std::vector<T> x = {limits::quiet_NaN(),  limits::infinity(),
                      -limits::infinity(),  T(-0.0),
                      limits::denorm_min(), limits::max()};
  for (int i = -20000; i < 20000; ++i)
    x.push_back(T(i) / 331);
  const int n = int(x.size());
  std::vector<T> e(n), l(n), p(n), t(n), c(n);
  several(x.data(), e.data(), l.data(), p.data(), t.data(), c.data(), n);
  int faults = 0;
  for (int i = 0; i < n && faults < 10; ++i)
    faults += wrong(e[i], expl(x[i])) + wrong(l[i], logl(x[i])) +
              wrong(p[i], atan2l(x[i], 3)) + wrong(t[i], tanhl(x[i])) +
              wrong(c[i], erfcl(x[i]));
  return faults;
}

int main() { return check<float>() + check<double>() != 0; }
