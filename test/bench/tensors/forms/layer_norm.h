#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void layer_norm(int rows, int cols, const float *in,
                                 const float *gamma, const float *beta,
                                 float *out) {
  const view x(in, rows, cols);
  const auto centred = x - cuke::mean<1>(x, keep_dims);
  const auto variance = cuke::mean<1>(centred * centred, keep_dims);
  view(out, rows, cols) =
      centred / sqrt(variance + 1e-5F) * view(gamma, cols) + view(beta, cols);
}
} // namespace as_tensors
