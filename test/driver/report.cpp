// RUN: %cxx -fplugin=%plugin -fplugin-arg-cuke-report -w -fsyntax-only %s 2> %t.txt
// RUN: FileCheck %s --implicit-check-not=remark: < %t.txt
// RUN: cuke-rewrite --report --report=%t.json %s -o %t.cpp -- -std=c++20 -w 2>&1 | diff %t.txt -
// RUN: FileCheck %s --check-prefix=JSON < %t.json
void log_value(float);

// JSON:      "name": "mixed",
// JSON-NEXT: "file": "{{.*}}report.cpp",
// JSON-NEXT: "line": [[#@LINE+1]],
[[cuke::kernel]] void mixed(float *x, int n) {
  // CHECK: report.cpp:[[#@LINE+4]]:3: remark: cuke: mixed: {{.*}}vectorized
  // JSON:      "line": [[#@LINE+3]],
  // JSON-NEXT: "column": 3,
  // JSON-NEXT: "outcome": "{{.*}}vectorized",
  for (int i = 0; i < n; ++i)
    x[i] += 1;
  // CHECK: report.cpp:[[#@LINE+4]]:3: remark: cuke: mixed: left as written: 'log_value' has no body{{.*}}; {{.+}}
  // JSON:      "outcome": "left as written",
  // JSON-NEXT: "detail": "'log_value' has no body
  // JSON-NEXT: "remedy": "{{.+}}"
  for (int i = 0; i < n; ++i)
    log_value(x[i]);
  // CHECK: report.cpp:[[#@LINE+1]]:3: remark: cuke: mixed: sequential: {{.+}}
  for (int i = 1; i < n; ++i)
    x[i] = x[i - 1] * x[i - 1] + 1;
}

template <int Lag> [[cuke::kernel]] void square(float *x, int n) {
  // CHECK: report.cpp:[[#@LINE+2]]:3: remark: cuke: square: {{.*}}vectorized: in square<0>
  // CHECK: report.cpp:[[#@LINE+1]]:3: remark: cuke: square: sequential: in square<1>
  for (int i = 1; i < n; ++i)
    x[i] = x[i - Lag] * x[i - Lag];
}
template void square<0>(float *, int);
template void square<1>(float *, int);

// CHECK: report.cpp:[[#@LINE+1]]:22: remark: cuke: twice: no loops
[[cuke::kernel]] int twice(int x) { return 2 * x; }

// CHECK: report.cpp:[[#@LINE+1]]:42: remark: cuke: unused: never instantiated
template <class T> [[cuke::kernel]] void unused(T *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}
