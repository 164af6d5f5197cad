#ifndef CUKE_EMIT_GPU_WRAPPER_H
#define CUKE_EMIT_GPU_WRAPPER_H

#include "emit/Backend.h"
#include "emit/gpu/Kernel.h"

namespace cuke::emit {

/// The host's side of \p F, which launches \p Kernels. It has no code if there
/// are none and \p F can never be given device memory.
Source writeWrapper(ir::Function &F, llvm::ArrayRef<Kernel> Kernels);

} // namespace cuke::emit

#endif
