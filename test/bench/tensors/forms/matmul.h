#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void matmul(int rows, int cols, int depth, const float *A,
                             const float *B, float *C) {
  view(C, rows, cols) =
      cuke::matmul(view(A, rows, depth), view(B, depth, cols));
}
} // namespace as_tensors
