// Packing fetches later rows of a matrix that lies along the columns.
// RUN: %cuke_cxx -fplugin-arg-cuke-dump-ir -fsyntax-only %s 2>&1 \
// RUN:   | sed -n '/IR as lifted/,/^}/p' \
// RUN:   | cuke-opt - --passes=simplify,raise-loops,pack-contractions \
// RUN:   | FileCheck %s

// CHECK-LABEL: func @along_columns
// CHECK:       %panels
// CHECK:       prefetch
[[cuke::kernel]] void along_columns(int m, int n, int depth, const float *a,
                                    const float *b, float *c) {
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// CHECK-LABEL: func @along_steps
// CHECK:       %panels
// CHECK-NOT:   prefetch
[[cuke::kernel]] void along_steps(int m, int n, int depth, const float *a,
                                  const float *b, float *c) {
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * b[j * depth + k];
      c[i * n + j] = sum;
    }
}
