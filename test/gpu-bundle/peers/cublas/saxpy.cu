#include "blas.h"

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const float a = bench.scalar<float>(1), *x = bench.input<float>(2);
  float *y = bench.input<float>(3);
  const cublasHandle_t blas = open_blas();
  bench.run(y, [&] { must(cublasSaxpy(blas, n, &a, x, 1, y, 1)); });
}
