#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void conv2d(int batch, int channels, int filters, int height,
                             int width, const float *in, const float *weights,
                             float *out) {
  const index_t plane = index_t{height} * width;
  const view windows(in, shape(batch, channels, height - 2, width - 2, 3, 3),
                     cuke::point(channels * plane, plane, width, 1, width, 1));
  view(out, batch, filters, height - 2, width - 2) =
      cuke::einsum<"ncyxij,fcij->nfyx">(windows,
                                        view(weights, filters, channels, 3, 3));
}
} // namespace as_tensors
