#include "common.h"

namespace as_tensors {
[[cuke::kernel]] void gram(int rows, int cols, const double *A, double *G) {
  const view a(A, rows, cols);
  view(G, cols, cols) = matmul(transpose(a), a);
}
} // namespace as_tensors
