// No macro of the user's reaches generated code, and none changes its value.
// RUN: FLAGS="-Dwidth=0 -Dlaunches=0 -Dsite=2 -Dvalue=3 -Dload=4 -Dcall=1" && %all_ways
#include <cstdio>

#define same )
#define variant (
#define capture0 }
#define int long long

template <class T> [[cuke::kernel]] T stamp(T *x, int n) {
  T sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] + __LINE__ + __COUNTER__;
  return sum;
}

[[cuke::kernel]] void hinted(int *x, int n) {
  std::puts("hinted");
#if defined(__clang__)
#pragma clang loop unroll_count(2)
#else
#pragma GCC unroll 2
#endif
  for (int i = 0; i < n; ++i)
    x[i] += __LINE__;
  std::puts("again");
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (int i = 0; i < n; ++i)
    x[i] += __LINE__;
}

[[cuke::kernel]] void starts_with_pragma(float *x, int n) {
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

#if __has_cpp_attribute(cuke::kernel)
#define KERNEL [[cuke::kernel]]
#else
#define KERNEL
#endif
KERNEL void optional(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] ^= 1;
}

signed main() {
  int x[64] = {};
  float y[64] = {};
  // CHECK: cuke: hinted device=cpu launches=2
  hinted(x, 64);
  // CHECK: cuke: starts_with_pragma device=cpu
  starts_with_pragma(y, 64);
  // CHECK: cuke: optional device=cpu
  optional(x, 64);
  // CHECK: cuke: stamp device=cpu
  std::printf("%lld %g\n", stamp(x, 64), y[63]);
  std::printf("%s %d %d\n", __FILE__, __LINE__, __COUNTER__);
#ifdef call
  std::printf("%d\n", call + load);
#endif
}
