// CUKE_VERIFY passes what the liberties with floating point explain, and names
// the first thing that they do not.
//
// Generated code is made with WRONG as 0. Compiling your text with it as 1 then
// stands in for a fault in cuke.
// RUN: cuke-rewrite --targets=sim %s -o %t.cpp -- -std=c++20 %cuke_include
// RUN: %cxx -O1 %cuke_include %t.cpp %cuke_link -o %t && %t > %t.want
// RUN: env CUKE_VERIFY=1 %t 2> %t.right | diff %t.want -
// RUN: FileCheck %s --check-prefix=RIGHT --implicit-check-not=differ < %t.right
// RUN: env CUKE_VERIFY=1 CUKE_DEVICE=sim %t 2>&1 > /dev/null | diff %t.right -
// RUN: %gxx -O1 %cuke_include %t.cpp %cuke_link -DWRONG=1 -o %t.wrong
// RUN: env CUKE_VERIFY=1 %t.wrong 2>&1 > /dev/null | FileCheck %s
#include "../programs/Inputs/data.h"
#include <atomic>
#include <cmath>
#include <cuke/cuke.h>

#ifndef WRONG
#define WRONG 0
#endif

using floats = std::vector<float>;

// Its terms nearly cancel, so another order changes every digit.
// CHECK: cuke: verify: cancelling differs: the value returned is {{.*}}, but {{.*}} as written; rounding explains up to
[[cuke::kernel]] float cancelling(const floats &x) {
  float sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    sum += x[i] * 0.1f - x[x.size() - 1 - i] * 0.1f + WRONG;
  return sum;
}

// CHECK: cuke: verify: in_place differs: element 700 of 'y' ({{.*}}verify.cpp:[[#@LINE+3]]) is
[[cuke::kernel]] void in_place(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = y[i] * 0.3f + std::sin(x[i]) + (WRONG && i >= 700 ? 0.001f : 0);
}

// CHECK: cuke: verify: last_bit differs: element {{[0-9]+}} of 'y' {{.*}} as written{{$}}
[[cuke::kernel, cuke::strict]] void last_bit(floats &y) {
  for (std::size_t i = 0; i < y.size(); ++i)
    y[i] *= WRONG ? 1.0000001f : 1.0000002f;
}

// CHECK: cuke: verify: stops_short differs: element 999 of 'out' {{.*}} is 0, but 1000 as written
[[cuke::kernel]] void stops_short(int *out, int n) {
  for (int i = 0; i < n - 1 + WRONG; ++i)
    out[i] = i + 1;
}

struct particle {
  char kind;
  double speed;
  short bounces;
};

// CHECK: cuke: verify: fields differs: the number at byte 88 of {{.*}} is -1, but -2 as written
[[cuke::kernel]] void fields(std::vector<particle> &all) {
  std::vector<double> before(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    before[i] = all[i].speed;
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].speed = before[all.size() - 1 - i] * 0.3 + 0.1;
    all[i].bounces -= 1 + (WRONG && i == 3);
  }
}

// CHECK: cuke: verify: variable differs: 'count' is 1000, but 2000 as written
template <class T> [[cuke::kernel]] void variable(const std::vector<T> &x) {
  long count = 0;
  std::puts("before");
  for (const T &each : x)
    count += (each < 1e9) * (1 + WRONG);
  std::printf("%ld\n", count);
}

// CHECK: cuke: verify: positives differs: element 0 of a tensor
[[cuke::kernel]] cuke::tensor<float, 1>
positives(const cuke::tensor<float, 1> &x) {
  auto kept = cuke::filter(x * (0.3f + WRONG), [](float v) { return v > 0; });
  return kept;
}

// CHECK: cuke: verify: replaced differs: element 0 of
[[cuke::kernel]] void replaced(cuke::tensor<float, 1> &x,
                               const cuke::tensor<float, 1> &y) {
  x = x * 0.3f + y + float(WRONG);
}

[[cuke::kernel]] void tickets(int *next, int *drawn) {
  cuke::launch(cuke::grid::covering(256), [=](cuke::thread t) {
    drawn[t.thread_idx.x] = std::atomic_ref(*next).fetch_add(1);
  });
}

// CHECK:      cuke: verify: cancelling: 0 agreed, and then one differed
// RIGHT:      cuke: verify: cancelling: 2 agreed
// RIGHT-NEXT: cuke: verify: fields: 1 agreed
// RIGHT-NEXT: cuke: verify: in_place: 2 agreed
// RIGHT-NEXT: cuke: verify: last_bit: 1 agreed
// RIGHT-NEXT: cuke: verify: positives: 1 agreed
// RIGHT-NEXT: cuke: verify: replaced: 1 agreed; 1 not checked, as its trial failed
// RIGHT-NEXT: cuke: verify: stops_short: 1 agreed
// RIGHT-NEXT: cuke: verify: tickets: 0 agreed; 1 not checked, as the order of its atomics is free
// RIGHT-NEXT: cuke: verify: variable: 1 agreed
int main() {
  constexpr int n = 1000;
  const floats x = numbers<float>(n, -999, 999);
  show("cancelling", cancelling(x), cancelling(x));
  floats y(n, 1);
  in_place(x.data(), y.data(), n);
  float on_stack[n] = {};
  in_place(x.data(), on_stack, n);
  last_bit(y);
  std::vector<int> out(n);
  stops_short(out.data(), n);
  std::vector<particle> all(n, {'a', 0.7, 0});
  fields(all);
  variable(x);
  cuke::tensor<float, 1> t(n), u(n);
  std::copy(x.begin(), x.end(), t.begin());
  const auto kept = positives(t);
  replaced(u, t);
  try {
    replaced(u, kept);
  } catch (const std::exception &) {
    std::puts("caught");
  }
  int next = 0, drawn[256];
  tickets(&next, drawn);
  show("all", y, on_stack[n - 1], out, all[0].speed, kept.size(), u(5), next);
}
