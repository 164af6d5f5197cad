#include "blas.h"

int main(int argc, char **argv) {
  peer<double> bench(argc, argv);
  const int rows = bench.scalar<int>(0), cols = bench.scalar<int>(1);
  const double *a = bench.input<double>(2);
  double *gram = bench.output();
  const double one = 1, zero = 0;
  const cublasHandle_t blas = open_blas();
  // cuBLAS sees A transposed. Dsyrk would fill only one triangle.
  bench.run(gram, [&] {
    must(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, cols, cols, rows, &one, a,
                     cols, a, cols, &zero, gram, cols));
  });
}
