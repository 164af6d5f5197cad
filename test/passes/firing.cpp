// Each pass changes the kernels that it is for, and leaves the others alone.
// RUN: %cuke_cxx %cuke_include -fplugin-arg-cuke-dump-ir -fsyntax-only %s 2>&1 \
// RUN:   | sed -n '/IR as lifted/,/^}/p' > %t.ir
// DEFINE: %{changes} = %python %S/Inputs/changed_by.py %t.ir
// DEFINE: %{raised} = fuse-producers,simplify,raise-loops
// DEFINE: %{offloaded} = fuse-for-device,simplify,raise-for-device
// RUN: %{changes} fuse-producers | grep -x 'squares'
// RUN: %{changes} fuse-for-device | grep -x 'squares'
// RUN: %{changes} %{raised},pack-contractions | grep -x 'product'
// RUN: %{changes} %{raised},tile-columns | grep -x 'transposed product'
// RUN: %{changes} %{raised},collapse-rows | grep -x 'channels'
// RUN: %{changes} %{raised},split-windows | grep -x 'windowed'
// RUN: %{changes} %{raised},split-borders | grep -x 'clamped'
// RUN: %{changes} %{raised},parallelize,vectorize,simplify,prefetch-streams | grep -x 'clamped streamed transposed product blurred bordered squares channels windowed'
// RUN: %{changes} %{offloaded},offload-stores | grep -x 'bordered'
// RUN: %{changes} %{offloaded},tile-contractions | grep -x 'product'
// RUN: %{changes} %{offloaded},tile-stencils | grep -x 'blurred'
// RUN: %{changes} %{offloaded},map-threads,index-arrays | grep -x 'clamped streamed transposed product blurred bordered squares channels windowed'
#include <algorithm>
#include <cuke/cuke.h>

[[cuke::kernel]] void clamped(const float *x, float *__restrict y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = x[std::max(i - 1, 0)] + x[std::min(i + 1, n - 1)];
}
[[cuke::kernel]] void streamed(const float *x, float *__restrict y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = 2 * x[i];
}
[[cuke::kernel]] long counted(int n) {
  long total = 0;
  for (int i = 0; i < n; ++i)
    total += i % 7;
  return total;
}
[[cuke::kernel]] void transposed(const float *x, float *__restrict y, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      y[i * n + j] = x[j * n + i];
}
[[cuke::kernel]] void product(const float *a, const float *b,
                              float *__restrict c, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j) {
      float sum = 0;
      for (long k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
[[cuke::kernel]] void blurred(const float *x, float *__restrict y, long n) {
  for (long i = 1; i < n - 1; ++i)
    for (long j = 1; j < n - 1; ++j) {
      float sum = 0;
      for (long down = -1; down <= 1; ++down)
        for (long across = -1; across <= 1; ++across)
          sum += x[(i + down) * n + j + across];
      y[i * n + j] = sum;
    }
}
[[cuke::kernel]] void bordered(float *u, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n; ++i)
      u[i] *= 0.5F;
    u[0] = u[1];
  }
}
[[cuke::kernel]] float squares(const cuke::tensor<float, 1> &x) {
  return sum(x * x);
}
[[cuke::kernel]] void channels(const float *x, float *__restrict y, long n,
                               long depth) {
  for (long i = 0; i < n; ++i)
    for (long j = 1; j < n; ++j)
      for (long k = 0; k < depth; ++k)
        y[(i * n + j) * depth + k] = x[(i * n + j - 1) * depth + k];
}
[[cuke::kernel]] void windowed(const float *x, float *__restrict y, int n,
                               int length) {
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int j = std::max(i - length, 0); j < i; ++j)
      sum += x[j];
    y[i] = sum;
  }
}
