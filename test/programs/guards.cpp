// Each assumption is checked: where it holds generated code runs, and where it
// does not the user's own does.
// RUN: %same_everywhere
// RUN: FileCheck %s < %t.trace
#include "Inputs/data.h"
#include <cassert>
#include <utility>

// REPORT: scale: threaded and vectorized: a map; checks at run time that the arrays do not overlap
[[cuke::kernel]] void scale(int *y, const int *x, const int &factor, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = x[i] * factor % 100;
}

[[cuke::kernel]] void shift(int *a, int by, int n) {
  for (int i = 0; i < n; ++i)
    a[i] = a[i + by] + 1;
}

[[cuke::kernel]] void pitched(int *a, int rows, int cols, int ld) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j)
      a[i * ld + j] = a[i * ld + j] / 2 + i;
}

[[cuke::kernel]] void haloed(int *a, int n) {
  for (int i = 1; i <= n; ++i)
    for (int j = 1; j <= n; ++j)
      a[i * (n + 2) + j] += a[i * (n + 2)] + a[i * (n + 2) + n + 1];
}

[[cuke::kernel]] void mirrored(int *a, int rows, int cols) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols / 2; ++j)
      std::swap(a[i * cols + j], a[i * cols + cols - 1 - j]);
}

[[cuke::kernel]] void offset(int *y, const int *x, unsigned by, unsigned n) {
  for (unsigned i = 1; i < n; ++i)
    y[i] = x[i + by];
}

[[cuke::kernel]] void behind(int *a, unsigned long n, unsigned long by) {
  for (unsigned long i = 1; i < n; ++i)
    a[i] = a[n + i + by] + 1;
}

[[cuke::kernel]] void edged(int *y, const int *x, unsigned long n) {
  for (unsigned long i = 0; i < n; ++i)
    y[i] = x[i == 0 ? 0 : i - 1];
}

[[cuke::kernel]] void count_to(int *a, const int *count) {
  for (int i = 0; i < *count; ++i)
    a[i] -= 1;
}

// The second nest follows a write, so it falls back to a sequential copy.
[[cuke::kernel]] void two_steps(int *a, int *y, const int *x, int n) {
  for (int i = 0; i < n; ++i)
    a[i] += 1;
  for (int i = 0; i < n; ++i)
    y[i] = x[i] + 1;
}

// REPORT: asserted: threaded and vectorized
[[cuke::kernel]] void asserted(int *a, int n, int size) {
  for (int i = 0; i < n; ++i) {
    assert(i < size);
    a[i] += 1;
  }
}

// REPORT: eliminate: sequential
// REPORT: eliminate: threaded: a map
// REPORT: eliminate: vectorized: a map
[[cuke::kernel]] void eliminate(int *a, int n) {
  for (int k = 0; k < 3; ++k)
    for (int i = k + 1; i < n; ++i)
      for (int j = k + 1; j < n; ++j)
        a[i * n + j] -= a[i * n + k] * a[k * n + j] % 7;
}

int main() {
  const int n = 100'000, three = 3;
  auto all = numbers<int>(4 * n);
  int *a = all.data(), *b = a + n, *c = b + n;

  // CHECK: scale device=cpu launches=1
  scale(b, a, three, n);
  // CHECK-NEXT: scale device=cpu launches=1
  scale(b, b, three, n);
  // CHECK-NEXT: scale device=original
  scale(b - 1, a, three, n);
  // CHECK-NEXT: scale device=original
  scale(b, a, b[n - 1], n);
  // CHECK-NEXT: scale device=cpu
  scale(nullptr, nullptr, three, -1);
  show("scale", all);

  // CHECK-NEXT: shift device=cpu
  shift(b, 0, n);
  // CHECK-NEXT: shift device=cpu
  shift(b, -n, n);
  // CHECK-NEXT: shift device=original
  shift(b, 1 - n, n);
  show("shift", all);

  // CHECK-NEXT: pitched device=cpu
  pitched(b, 300, 200, 200);
  // CHECK-NEXT: pitched device=cpu
  pitched(b, 300, 200, -203);
  // CHECK-NEXT: pitched device=original
  pitched(b, 300, 200, 199);
  // CHECK-NEXT: haloed device=cpu launches=1
  haloed(a, 400);
  // CHECK-NEXT: mirrored device=cpu launches=1
  mirrored(a, 400, 501);
  // CHECK-NEXT: eliminate device=cpu launches=3
  eliminate(a, 400);
  show("grids", all);

  // CHECK-NEXT: offset device=cpu
  offset(c, a, 5, n);
  // CHECK-NEXT: offset device=original
  offset(c, a, ~0u, n); // Wraps round to x[i - 1].
  // CHECK-NEXT: behind device=original
  behind(b, n, -1ul - n);
  // CHECK-NEXT: edged device=cpu
  edged(a, b, n);
  show("offset", all);

  // CHECK-NEXT: count_to device=cpu
  count_to(a, &n);
  a[50] = 90;
  // CHECK-NEXT: count_to device=original
  count_to(a, a + 50);
  // CHECK-NEXT: two_steps device=cpu launches=2
  two_steps(a, c, b, n);
  // CHECK-NEXT: two_steps device=cpu launches=1
  two_steps(a, b + 1, b, n);
  // CHECK-NEXT: asserted device=cpu
  asserted(a, n, n);
  show("rest", all);
}
