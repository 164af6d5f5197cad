#ifndef CUKE_EMIT_CUDA_WRAPPER_H
#define CUKE_EMIT_CUDA_WRAPPER_H

#include "emit/cuda/Kernel.h"

namespace cuke::emit {

/// The host's side of \p F, which launches \p Kernels. Empty if there are none
/// and \p F can never be given device memory.
std::string writeWrapper(ir::Function &F, llvm::ArrayRef<Kernel> Kernels);

} // namespace cuke::emit

#endif
