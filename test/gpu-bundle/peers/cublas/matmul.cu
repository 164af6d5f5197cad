#include "blas.h"

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int rows = bench.scalar<int>(0), cols = bench.scalar<int>(1),
            depth = bench.scalar<int>(2);
  const float *a = bench.input<float>(3), *b = bench.input<float>(4);
  float *c = bench.output();
  const float one = 1, zero = 0;
  const cublasHandle_t blas = open_blas();
  // cuBLAS sees each matrix transposed, and C^T = B^T A^T.
  bench.run(c, [&] {
    must(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, cols, rows, depth, &one, b,
                     cols, a, depth, &zero, c, cols));
  });
}
