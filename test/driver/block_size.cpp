// The attribute outranks the option, which outranks the default.
// RUN: %sim_cxx -fplugin-arg-cuke-block-size=96 -fplugin-arg-cuke-dump-cuda %s -o %t 2>&1 | FileCheck %s
// RUN: env CUKE_DEVICE=sim %t
// RUN: cuke-rewrite --targets=sim --block-size=96 --dump-cuda=%t.cu %s -o %t.cpp
// RUN: FileCheck %s < %t.cu
// RUN: %bare_gxx %strict %t.cpp %cuke_link -o %t && env CUKE_DEVICE=sim %t

constexpr int warp = 32;

// CHECK: __launch_bounds__(96{{[,)]}}
// CHECK-NEXT: from_option
[[cuke::kernel]] static void from_option(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = i;
}

// CHECK: __launch_bounds__(1024{{[,)]}}
// CHECK-NEXT: from_declaration
[[cuke::block_size(32 * warp)]] static int from_declaration(const int *, int);
[[cuke::kernel]] static int from_declaration(const int *x, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}

// CHECK: __launch_bounds__(32{{[,)]}}
// CHECK-NEXT: from_template
template <class T>
[[cuke::kernel, cuke::block_size(warp)]] void from_template(T *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
}

int main() {
  int x[2000];
  from_option(x, 2000);
  from_template(x, 2000);
  return from_declaration(x, 2000) == 1999 * 2000 ? 0 : 1;
}
