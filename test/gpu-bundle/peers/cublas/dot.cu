#include "blas.h"

int main(int argc, char **argv) {
  peer<double> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const double *x = bench.input<double>(1), *y = bench.input<double>(2);
  double *sum = bench.output();
  const cublasHandle_t blas = open_blas();
  must(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  bench.run(sum, [&] { must(cublasDdot(blas, n, x, 1, y, 1, sum)); });
}
