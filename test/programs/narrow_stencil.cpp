// Time tiles would leave a grid of a few long rows to one thread. So each of its
// sweeps is launched on all.
// RUN: %same_everywhere
// RUN: grep 'slab device=cpu launches=11 ' %t.trace
#include "Inputs/data.h"

// REPORT: slab: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void slab(int rows, int n, int steps, std::vector<unsigned> &u,
                           std::vector<unsigned> &next) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < rows - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        next[i * n + j] =
            u[(i - 1) * n + j] + 3 * u[(i + 1) * n + j] - u[i * n + j + 1];
    u.swap(next);
  }
}

int main() {
  for (const int n : {7, 100'001}) {
    auto u = numbers<unsigned>(7 * n), next = u;
    slab(7, n, 11, u, next);
    show("slab", u, next);
  }
}
