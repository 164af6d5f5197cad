#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void softmax_rows(int rows, int cols, const float *in,
                                   float *out) {
  const view x(in, rows, cols);
  const auto weights = exp(x - cuke::max<1>(x, keep_dims));
  view(out, rows, cols) = weights / cuke::sum<1>(weights, keep_dims);
}
} // namespace as_tensors
