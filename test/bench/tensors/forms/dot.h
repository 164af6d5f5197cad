#include "common.h"

namespace as_tensors {
[[cuke::kernel]] double dot(int n, const double *x, const double *y) {
  return sum(view(x, n) * view(y, n));
}
} // namespace as_tensors
