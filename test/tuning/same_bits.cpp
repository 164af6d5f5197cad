// No knob changes a bit of any result, though every sum here rounds. The build
// that is not tuned is the oracle.
// RUN: %cuke_cxx -O1 %s -o %t.usual
// RUN: %cuke_cxx -O1 -fplugin-arg-cuke-tune -fplugin-arg-cuke-report %s -o %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: export OMP_NUM_THREADS=4 OMP_DYNAMIC=false CUKE_CACHE_DIR=
// RUN: for isa in sse2 avx512; do \
// RUN:   export CUKE_ISA=$isa && %t.usual > %t.want || exit 1; \
// RUN:   for variant in 0 threads=1,tiles=25,lookahead=0 threads=2,tiles=400 \
// RUN:       tasks=2,tiles=50,lookahead=0 tasks=4,tiles=200,lookahead=3072; do \
// RUN:     env CUKE_TUNE=$variant %t | diff %t.want - || exit 1; done; done
// RUN: env CUKE_TUNE=tiles=30,threads=2 CUKE_TRACE=1 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TRACE --implicit-check-not=original
// TRACE: cuke: tuning product for cpu, from CUKE_TUNE: threads=2,lookahead=3072,tiles=25,tasks=1
#include "../programs/Inputs/data.h"
#include <cmath>

using floats = std::vector<float>;

// CHECK: product: {{.*}}in packed panels
[[cuke::kernel]] void product(int rows, int cols, int depth, const float *a,
                              const float *b, float *c) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * b[k * cols + j];
      c[i * cols + j] = 0.3f * c[i * cols + j] + 0.7f * sum;
    }
}

// Tiles end within the one row, where vectors give way to a remainder.
// CHECK: diffuse: {{.*}}in time
[[cuke::kernel]] void diffuse(int n, int steps, float *u, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = 0.3f * u[i - 1] + 0.4f * std::sin(u[i]) + 0.3f * u[i + 1];
    for (int i = 1; i < n - 1; ++i)
      u[i] = next[i] * 0.9f + u[i] * 0.1f;
  }
}

// In lanes, the terms add up in order. So they must in the remainder.
// CHECK: smear: {{.*}}in time
[[cuke::kernel]] void smear(int n, int steps, float *u, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i) {
      float sum = 0;
      for (int term = 1; term < 40; ++term)
        sum += u[i - 1] / term + u[i + 1];
      next[i] = std::cos(sum);
    }
    std::swap(u, next);
  }
}

// CHECK: sweep: {{.*}}wavefront
[[cuke::kernel]] void sweep(int n, float *u) {
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      u[i * n + j] += 0.3f * u[(i - 1) * n + j] + 0.2f * u[i * n + j - 1];
}

// CHECK: running_sum: threaded
[[cuke::kernel]] float running_sum(const floats &x, floats &sums) {
  float sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += x[i] * 0.1f;
    sums[i] = sum;
  }
  return sum;
}

// CHECK: weigh_bins: threaded
[[cuke::kernel]] void weigh_bins(const std::vector<int> &at, const floats &x,
                                 floats &bins) {
  for (std::size_t i = 0; i < at.size(); ++i)
    bins[at[i]] += x[i] * 0.1f;
}

// CHECK: column_sums: threaded
[[cuke::kernel]] void column_sums(int rows, int cols, const float *x,
                                  float *sums) {
  for (int j = 0; j < cols; ++j) {
    float sum = 0;
    for (int i = 0; i < rows; ++i)
      sum += x[i * cols + j] * 0.1f;
    sums[j] = sum;
  }
}

// So few rows are cut into pieces for the threads.
// CHECK: few_rows: threaded
[[cuke::kernel]] void few_rows(int rows, int cols, const float *x, float *y) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j)
      y[i * cols + j] = std::exp(x[i * cols + j]) * 0.3f + x[j];
}

static floats fractions(long count) {
  floats values = numbers<float>(count, -9999, 9999);
  for (float &value : values)
    value /= 7001;
  return values;
}

int main() {
  const int n = 900'001;
  const floats x = fractions(n);
  floats y = fractions(n), z(n);
  product(131, 1203, 517, x.data(), x.data() + 7, y.data());
  show("product", y);
  diffuse(n, 9, y.data(), z.data());
  show("diffuse", y, z);
  smear(100'001, 5, y.data(), z.data());
  show("smear", y, z);
  sweep(901, y.data());
  show("sweep", y);
  const float total = running_sum(x, y);
  show("running_sum", total, y);
  for (const int bins : {100, n}) {
    z = fractions(bins);
    weigh_bins(numbers<int>(n, 0, bins - 1), x, z);
    show("weigh_bins", z);
  }
  column_sums(701, 1203, x.data(), y.data());
  show("column_sums", y);
  few_rows(3, n / 3, x.data(), y.data());
  show("few_rows", y);
}
