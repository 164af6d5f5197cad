#ifndef CUKE_TEST_GPU_BUNDLE_PEERS_MUST_H
#define CUKE_TEST_GPU_BUNDLE_PEERS_MUST_H

#include "fail.h"
#include <cuda_runtime.h>

inline void must(cudaError_t status) {
  if (status != cudaSuccess)
    fail(cudaGetErrorName(status));
}

#endif
