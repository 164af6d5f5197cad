#ifndef CUKE_TEST_GPU_BUNDLE_PEERS_CUBLAS_BLAS_H
#define CUKE_TEST_GPU_BUNDLE_PEERS_CUBLAS_BLAS_H

#include "peer.h"
#include <cublas_v2.h>

inline void must(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fail(cublasGetStatusName(status));
}

// In its default mode, cuBLAS keeps the full precision of a float, as cuke does.
inline cublasHandle_t open_blas() {
  cublasHandle_t handle = nullptr;
  must(cublasCreate(&handle));
  return handle;
}

#endif
