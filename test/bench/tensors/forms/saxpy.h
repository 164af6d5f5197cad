#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  view(y, n) += a * view(x, n);
}
} // namespace as_tensors
