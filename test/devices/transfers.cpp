// Only what is read goes in, and only what is written comes out.
// RUN: %same_on_sim
// RUN: FileCheck %s < %t.trace
#include "../programs/Inputs/data.h"
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

[[cuke::kernel]] void scale(int n, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = 2 * x[i];
}

[[cuke::kernel]] void every_other(int n, float *y) {
  for (int i = 0; i < n; ++i)
    y[2 * i] = float(i);
}

[[cuke::kernel]] void positives(int n, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    if (x[i] > 0)
      y[i] = x[i];
}

[[cuke::kernel]] void gather(int n, const int *at, const float *x, float *y) {
  for (int i = 0; i < n; ++i)
    y[i] = x[at[i]];
}

[[cuke::kernel]] void smooth(int n, int steps, float *now, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = now[i - 1] - now[i + 1];
    next[0] = next[1];
    next[n - 1] = next[n - 2];
    std::swap(now, next);
  }
}

// Floats that end where memory does.
static float *before_a_hole(int count) {
  const long page = sysconf(_SC_PAGESIZE);
  char *start =
      static_cast<char *>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(start + page, page, PROT_NONE);
  return reinterpret_cast<float *>(start + page) - count;
}

int main() {
  const int n = 10'000;
  auto x = numbers<float>(2 * n), y = numbers<float>(2 * n);

  // CHECK: scale device=sim launches=1 to_device=40000 to_host=40000
  scale(n, x.data(), y.data());
  show("scale", y);

  // CHECK-NEXT: every_other device=sim launches=1 to_device=0 to_host=
  every_other(n, y.data());
  show("every_other", y);

  // CHECK-NEXT: positives device=sim
  positives(n, x.data(), y.data());
  show("positives", y);

  // The loop never reaches the part of `y` that does not exist.
  // CHECK-NEXT: positives device=sim
  std::vector<float> mostly_negative(n, -1);
  mostly_negative[2] = 5;
  float *few = before_a_hole(3);
  positives(n, mostly_negative.data(), few);
  show("short", few[0], few[1], few[2]);

  // Of `x`, only the ten elements that the indices reach.
  // CHECK-NEXT: gather device=sim launches=2 to_device=40040 to_host=40000
  const auto at = numbers<int>(n, 500, 509);
  gather(n, at.data(), x.data(), y.data());
  show("gather", y);

  // CHECK-NEXT: smooth device=sim launches=4 [[BYTES:to_device=40000 to_host=80000]]
  // CHECK-NEXT: smooth device=sim launches=18 [[BYTES]]
  for (int steps : {2, 9}) {
    smooth(n, steps, x.data(), y.data());
    show("smooth", x, y);
  }

  // CHECK-NEXT: scale device=sim launches=1 to_device=40000 to_host=40000
  scale(n, x.data(), x.data());
  // CHECK-NEXT: scale device=original
  scale(50, x.data(), x.data() + 1);
  show("overlaps", x);
}
