#include "cublas/blas.h"

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const __half *a = bench.input<__half>(1), *b = bench.input<__half>(2);
  float *c = bench.output();
  const float one = 1, zero = 0;
  const cublasHandle_t blas = open_blas();
  // C^T = B^T A^T, and of the three only B is stored by columns, as in cuBLAS.
  bench.run(c, [&] {
    must(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, b,
                      CUDA_R_16F, n, a, CUDA_R_16F, n, &zero, c, CUDA_R_32F, n,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  });
}
