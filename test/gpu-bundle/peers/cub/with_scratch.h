#ifndef CUKE_TEST_GPU_BUNDLE_PEERS_CUB_WITH_SCRATCH_H
#define CUKE_TEST_GPU_BUNDLE_PEERS_CUB_WITH_SCRATCH_H

#include "peer.h"

// Allocates the scratch memory that a CUB algorithm asks for, ahead of the calls
// that are timed.
template <class Algorithm> auto with_scratch(Algorithm algorithm) {
  void *scratch = nullptr;
  std::size_t size = 0;
  must(algorithm(scratch, size));
  must(cudaMalloc(&scratch, size));
  return [=]() mutable { must(algorithm(scratch, size)); };
}

#endif
