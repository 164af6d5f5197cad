#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void jacobi2d(int n, int steps, double *cells) {
  const view u(cells, n, n);
  const slice before(0, -2), middle(1, -1), after(2);
  for (int step = 0; step < steps; ++step)
    u(middle, middle) = 0.25 * (u(before, middle) + u(after, middle) +
                                u(middle, before) + u(middle, after));
}
} // namespace as_tensors
