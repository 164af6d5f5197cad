#ifndef CUKE_PASSES_TENSOR_COMPUTEAT_H
#define CUKE_PASSES_TENSOR_COMPUTEAT_H

#include "passes/tensor/Temporary.h"

namespace cuke::passes {

/// Copies into the place of \p B one iteration of the first loops of \p Nest,
/// that of \p Indices, and lets \p Loads read what that produces. They must
/// want those indices, and come later. With \p Mask, it runs only if that
/// holds.
void computeAt(Builder B, Temporary &T, const Temporary::Producer &Nest,
               llvm::ArrayRef<Polynomial> Indices, llvm::ArrayRef<Op *> Loads,
               Value *Mask = nullptr);

} // namespace cuke::passes

#endif
