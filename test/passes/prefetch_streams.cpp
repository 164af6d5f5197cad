// A flat loop that only streams gets hints in its widest body alone.
// RUN: %cuke_cxx -fplugin-arg-cuke-dump-ir -fsyntax-only %s 2>&1 \
// RUN:   | sed -n '/IR as lifted/,/^}/p' \
// RUN:   | cuke-opt - --passes=simplify,raise-loops,parallelize,vectorize,simplify,prefetch-streams \
// RUN:   | FileCheck %s
#include <cmath>

// CHECK-LABEL: func @light
// CHECK-NOT:   prefetch
// CHECK:       load {{.*}}f32x16
// CHECK:       prefetch
[[cuke::kernel]] void light(int n, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] += 2 * x[i];
}

// CHECK-LABEL: func @heavy
// CHECK:       prefetch
// CHECK:       load {{.*}}f32x8
[[cuke::kernel]] void heavy(int n, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = std::exp(x[i]);
}
