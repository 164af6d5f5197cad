#ifndef CUKE_EMIT_GPU_KERNEL_H
#define CUKE_EMIT_GPU_KERNEL_H

#include "emit/Expressions.h"

namespace cuke::emit {

/// What a kernel and the wrapper that launches it must agree on.
struct Kernel {
  Kernel(ir::Op &Launch, std::string Name, unsigned BlockSize);

  /// The arrays, as the host has them.
  llvm::ArrayRef<ir::Value *> arrays() const {
    return Launch.operands().drop_front(shapeOperandsOf(Launch));
  }
  /// What a kernel that reaches \p Fail tells the runtime.
  size_t numberOf(const ir::Op &Fail) const {
    return llvm::find(Fails, &Fail) - Fails.begin() + 1;
  }
  /// A sentence for the comment above it.
  std::string description() const;

  ir::Op &Launch;
  std::string Name;
  unsigned BlockSize;
  /// The arguments that follow the arrays.
  ir::Values Scalars;
  llvm::SmallVector<ir::Op *> Fails;
};

/// The members of the struct in which a merge leaves \p Parts.
std::string fieldsFor(llvm::ArrayRef<ir::Value *> Parts,
                      const Expressions &Spell);
std::string fieldName(size_t Index);

/// Of an array that is only ever subscripted.
bool isOnlyRead(const ir::Value *Array);

/// One for each `launch` of \p F.
std::vector<Kernel> planKernels(ir::Function &F, unsigned BlockSize);

} // namespace cuke::emit

#endif
