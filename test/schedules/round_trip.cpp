// Each of cuke's methods has a spelling. A printed schedule can be pasted back,
// also where it started from the user's, and on a GPU it costs nothing either.
// RUN: %python %S/Inputs/round_trip.py %t %s -- %sim_cxx %cuke_include \
// RUN:   | FileCheck %s --match-full-lines
#include <cuke/cuke.h>
#include <vector>

// CHECK: sweep: wavefront(i)
[[cuke::kernel]] void sweep(int n, float *a) {
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      a[i * n + j] = a[(i - 1) * n + j] * a[i * n + j - 1];
}

// CHECK: paths: pivot(i); vectorize(j)
[[cuke::kernel]] void paths(int n, int *d) {
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        d[i * n + j] = std::min(d[i * n + j], d[i * n + k] + d[k * n + j]);
}

// Whole windows run in lanes, and the others one by one.
// CHECK: windows: parallel(i); vectorize(i); vectorize(j)
[[cuke::kernel]] void windows(int n, int length, const float *x, float *y) {
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int j = std::max(i - length, 0); j < i; ++j)
      sum += x[j];
    y[i] = sum;
  }
}

// CHECK: totals: scan(i)
[[cuke::kernel]] void totals(int n, const int *x, int *y) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i];
    y[i] = sum;
  }
}

// CHECK: two_parts: distribute(i)
[[cuke::kernel]] void two_parts(int n, const float *x, float *a, float *b) {
  for (int i = 1; i < n; ++i) {
    a[i] = x[i] * 3;
    b[i] = b[i - 1] * a[i];
  }
}

// CHECK: transpose: tile_columns(i); vectorize(i); vectorize(j)
[[cuke::kernel]] void transpose(int n, const float *a, float *b) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      b[i * n + j] = a[j * n + i];
}

// CHECK: along_rows: reorder(i, j); parallel(i)
[[cuke::kernel]] void along_rows(int n, float *a) {
  for (int j = 1; j < n; ++j)
    for (int i = 0; i < n; ++i)
      a[i * n + j] *= a[i * n + j - 1];
}

// CHECK: edited: reorder(k, j); parallel(i); vectorize(j)
[[cuke::kernel]] [[cuke::schedule("reorder(k, j)")]]
void edited(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// By itself, cuke would split such a loop again.
// CHECK: stays_fused: fuse(i, j)
[[cuke::kernel]] [[cuke::schedule("fuse(i, j)")]]
void stays_fused(int n, float *a, float *b) {
  for (int i = 0; i < n; ++i)
    a[i] *= 3;
  for (int j = 0; j < n; ++j)
    b[j + 1] *= b[j];
}

// The instantiations share only this much.
// CHECK: twice: parallel(i)
template <class T> [[cuke::kernel]] void twice(int n, T *x) {
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
}
template void twice(int, float *);
template void twice(int, long double *);

static float dot(int n, const float *x, const float *y) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

// CHECK: rows: parallel(i); vectorize(dot::i)
[[cuke::kernel]] void rows(int n, const float *a, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = dot(n, a + i * n, x);
}

// CHECK: distance: fuse(abs, sum); fuse(op, abs); parallel(sum); vectorize(sum)
[[cuke::kernel]] float distance(const cuke::tensor<float, 1> &a,
                                const cuke::tensor<float, 1> &b) {
  return cuke::sum(cuke::abs(a - b));
}

// CHECK: product: tile_columns(einsum); serial(einsum); vectorize(einsum)
[[cuke::kernel]] [[cuke::schedule("serial(einsum)")]]
cuke::tensor<float, 2> product(const cuke::tensor<float, 2> &a,
                               const cuke::tensor<float, 2> &b) {
  return cuke::einsum<"ik,kj->ij">(a, b);
}
