#ifndef CUKE_EMIT_CUDA_CUDAKERNEL_H
#define CUKE_EMIT_CUDA_CUDAKERNEL_H

#include "emit/gpu/Kernel.h"

namespace cuke::emit {

/// The `__global__` function.
std::string writeCudaKernel(const Kernel &Plan);

} // namespace cuke::emit

#endif
