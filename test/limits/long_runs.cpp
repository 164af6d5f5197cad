// Statements that are too large together are lifted in halves, unless their
// variables tie them together.
// RUN: %cuke_cxx -Xclang -verify %s -o %t
// RUN: env CUKE_TRACE=1 %t 2>&1 | FileCheck %s
// CHECK:      apart device=cpu
// CHECK-NEXT: tied device=original
#include <vector>

// Grows to about 30,000 expressions, and then folds to `x`.
template <int Depth = 11> int large(int x) {
  if constexpr (Depth == 0)
    return x;
  else
    return large<Depth - 1>(x) | large<Depth - 1>(x);
}

#define GROW(by)                                                               \
  for (int i = 0; i < n; ++i)                                                  \
  x[i] += large(by)

[[cuke::kernel]] void apart(int *x, int n) {
  GROW(1);
  GROW(2);
  GROW(3);
  GROW(4);
}

int sum(const int *x, int n) {
  int total = 0;
  for (int i = 0; i < n; ++i)
    total += large(x[i]);
  return total;
}

[[cuke::kernel]] int tied(const int *x, int n) {
  // expected-warning@+1 {{the code grows to more than 100000 expressions}}
  const int first = sum(x, n);
  const int second = sum(x, n - 1), third = sum(x, n - 2);
  const int fourth = sum(x, n - 3);
  return first + second + third + fourth;
}

int main() {
  std::vector<int> x(100);
  apart(x.data(), 100);
  return tied(x.data(), 100) != 10 * (100 + 99 + 98 + 97);
}
