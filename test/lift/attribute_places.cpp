// Everywhere that the attribute can stand. It leaves no trace in the object.
// RUN: %same_answer
// RUN: FileCheck %s < %t.trace
// RUN: %cuke_cxx -O0 -S -emit-llvm %s -o %t.ll
// RUN: not grep -E 'llvm.global.annotations|define.*never_called' %t.ll
#include "Inputs/sweep.h"

[[cuke::kernel]] inline void never_called(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}

// CHECK: cuke: declared_first device=cpu
[[cuke::kernel]] void declared_first(int *x, int n);
void declared_first(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

// CHECK: cuke: generic device=cpu
// CHECK: cuke: generic device=cpu
template <int Step> [[cuke::kernel]] void generic(int *x, int n);
template <int Step> void generic(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += Step;
}
template <> [[cuke::kernel]] void generic<0>(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = -x[i];
}

// CHECK: cuke: view{{.*}} device=cpu
// CHECK: cuke: scale device=cpu
// CHECK: cuke: befriended device=cpu
template <class T> struct view {
  T *data;
  int size;
  [[cuke::kernel]] view(T *x, int n) : data(x), size(n) {
    for (int i = 0; i < n; ++i)
      data[i] += 3;
  }
  template <class U> [[cuke::kernel]] void scale(U factor) const;
  [[cuke::kernel]] friend void befriended(view v) {
    for (int i = 0; i < v.size; ++i)
      v.data[i] ^= 5;
  }
};
template <class T> template <class U> void view<T>::scale(U factor) const {
  for (int i = 0; i < size; ++i)
    data[i] *= factor;
}

int main() {
  std::vector<int> numbers = samples();
  int *x = numbers.data(), n = int(numbers.size());
  declared_first(x, n);
  generic<2>(x, n);
  generic<0>(x, n);
  view v(x, n);
  v.scale(3);
  befriended(v);
  // CHECK: cuke: operator() device=cpu
#pragma clang diagnostic ignored "-Wc++23-lambda-attributes"
  [x, &n] [[cuke::kernel]] (int step) {
    for (int i = 0; i < n; ++i)
      x[i] += step;
  }(4);
  std::printf("%llx\n", digest(numbers));
}
