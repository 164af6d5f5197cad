// What lifting tells the passes about memory and arithmetic, which no result
// shows.
// RUN: %dump_ir %s 2>&1 | %as_lifted | FileCheck %s
// RUN: %dump_ir -fno-strict-aliasing -fwrapv %s 2>&1 \
// RUN:   | %as_lifted | FileCheck %s --check-prefix=RELAXED
#include <algorithm>
#include <cstdio>
#include <span>
#include <vector>

// CHECK-LABEL: func @plain
// CHECK:       store 0:i32, %{{[0-9]+}} "x"
// CHECK:       add %{{[0-9]+}}, 1:i32
// RELAXED-LABEL: func @plain
// RELAXED:       store 0:i32, %{{[0-9]+}} may_alias "x"
// RELAXED:       add %{{[0-9]+}}, 1:u32
[[cuke::kernel]] void plain(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}

float table[8];
// CHECK-LABEL: func @pointers
// CHECK-SAME:  %copied: ptr,
// CHECK-SAME:  %gain: ptr deref 4,
// CHECK-SAME:  %table: ptr deref 32 variable,
// CHECK-SAME:  %local: ptr deref 32 variable noalias,
// CHECK-SAME:  %fresh: ptr noalias)
[[cuke::kernel]] void pointers(float *__restrict fresh,
                               float *__restrict copied, const float &gain,
                               int n) {
  float local[8] = {}, *alias = copied;
  std::puts("");
  for (int i = 0; i < n; ++i)
    fresh[i] = copied[i] * gain + table[i & 7] + local[i & 7];
  std::printf("%g\n", *alias);
}

struct grid {
  std::vector<float> cells;
  float &operator()(int i) { return cells[i]; }
};
// CHECK-LABEL: func @extents
// CHECK-SAME:  %g: ptr deref 24 record, %at: ptr, %at.1: u64
// CHECK:       buffer %{{[0-9]+}}, %{{[0-9]+}} loc
// CHECK:       buffer %{{[0-9]+}}, %{{[0-9]+}}, %{{[0-9]+}} of_numbers
// CHECK:       store {{.*}} "g.cells"
[[cuke::kernel]] void extents(grid &g, std::span<const int> at) {
  for (int i = 0; i < 100; ++i)
    g(at[i]) = 1;
}

// CHECK-LABEL: func @algorithm
// CHECK:       while loc(0:[[@LINE+3]]:3)
// CHECK:       store {{.*}} "v"
[[cuke::kernel]] void algorithm(std::vector<float> &v) {
  std::transform(v.begin(), v.end(), v.begin(), [](float x) { return -x; });
}

// CHECK-LABEL: func @puns
// CHECK:       store 0:u32, %{{[0-9]+}} may_alias "x"
[[cuke::kernel]] void puns(float *x, int n) {
  for (int i = 0; i < n; ++i)
    reinterpret_cast<unsigned &>(x[i]) = 0;
}
