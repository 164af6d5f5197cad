// Each call prints one line, however many regions it has and however it ends.
// RUN: FLAGS="%strict" && %all_ways
// RUN: env CUKE_TRACE=0 %t.app 2>&1 > /dev/null | count 0
#include <cstdio>

namespace app {
[[cuke::kernel]] void two_regions(int *x, int n, bool fail) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
  std::puts("between");
  if (fail)
    throw 7;
  for (int i = 0; i < n; ++i)
    x[i] *= 3;
}
} // namespace app

[[cuke::kernel]] int no_loop(int x) { return x + 1; }

[[cuke::kernel]] void copy(int *to, const int *from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] = from[i];
}

int main() {
  static int x[300];
  // CHECK: cuke: two_regions device=cpu launches=2 to_device=0 to_host=0
  app::two_regions(x, 300, false);
  try {
    // CHECK: cuke: two_regions device=cpu launches=1
    app::two_regions(x, 100, true);
  } catch (int) {
    std::puts("caught");
  }
  // CHECK: cuke: no_loop device=original launches=0
  x[0] = no_loop(x[0]);
  // CHECK: cuke: copy device=original launches=0
  copy(x + 1, x, 200);
  std::printf("%d %d %d\n", x[0], x[150], x[299]);
}
