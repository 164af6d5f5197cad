#ifndef CUKE_EMIT_CUDA_KERNEL_H
#define CUKE_EMIT_CUDA_KERNEL_H

#include "emit/Expressions.h"

namespace cuke::emit {

/// What a kernel and the wrapper that launches it must agree on.
struct Kernel {
  Kernel(ir::Op &Launch, std::string Name, unsigned BlockSize);

  /// The arrays, as the host has them.
  llvm::ArrayRef<ir::Value *> arrays() const {
    return Launch.operands().drop_front(shapeOperandsOf(Launch));
  }

  ir::Op &Launch;
  std::string Name;
  unsigned BlockSize;
  /// The arguments that follow the arrays.
  ir::Values Scalars;
  /// A kernel that fails says which of these it reached, counting from 1.
  llvm::SmallVector<ir::Op *> Fails;
};

/// The members of the struct in which a merge leaves \p Parts.
std::string fieldsFor(llvm::ArrayRef<ir::Value *> Parts,
                      const Expressions &Spell);
std::string fieldName(size_t Index);

/// The `__global__` function.
std::string writeKernel(const Kernel &Plan);

} // namespace cuke::emit

#endif
