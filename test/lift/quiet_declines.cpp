// Ordinary code round lifted loops gets a line in the report, and no warning.
// RUN: %verify %s
// RUN: %cuke_cxx -fplugin-arg-cuke-report -c %s -o /dev/null 2>&1 | FileCheck %s
// expected-no-diagnostics
#include <algorithm>
#include <cstdio>
#include <vector>

void checkpoint(const float *x);

[[cuke::kernel]] void time_loop(float *x, int n, std::vector<float> &history) {
  // CHECK: [[@LINE+1]]:3{{.*}}left as written{{.*}}'checkpoint' has no body
  for (int step = 0; step < 10; ++step) {
    for (int i = 0; i < n; ++i)
      x[i] *= 0.5f;
    checkpoint(x);
    history.push_back(x[0]);
  }
}

[[cuke::kernel, cuke::strict]] void exact(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

[[cuke::kernel]] void calls_kernels(float *x, int n) {
  // CHECK: [[@LINE+1]]:3{{.*}}'exact' is a kernel that differs from this one
  for (int step = 0; step < 10; ++step)
    exact(x, n);
}

void print(const float *x, int n) {
  for (int i = 0; i < n; ++i)
    std::printf("%g\n", x[i]);
}
float total(const float *x, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}

[[cuke::kernel]] void loops_in_callees(float *x, int n) {
  // CHECK: [[@LINE+1]]:3{{.*}}this declaration runs a loop
  const float sum = total(x, n);
  // CHECK: [[@LINE+1]]:3{{.*}}'printf' does input or output
  print(x, n);
  std::sort(x, x + n);
  auto show = [&] {
    // CHECK: [[@LINE+1]]:5{{.*}}the loop is in a lambda
    for (int i = 0; i < n; ++i)
      std::printf("%g\n", x[i] / sum);
  };
  show();
}
