/// What operations do, and where else they may run. This brings the other small
/// questions with it.
#ifndef CUKE_PASSES_ANALYSIS_EFFECTS_H
#define CUKE_PASSES_ANALYSIS_EFFECTS_H

#include "passes/analysis/Access.h"
#include "passes/analysis/Loops.h"

namespace cuke::passes {

/// Whether \p O gives memory that the threads of a block share.
inline bool isShared(const Op &O) {
  return O.is(OpKind::Alloca) && O.Attrs.Role == Role::Blocks;
}

Values undefsLike(Function &F, llvm::ArrayRef<Value *> Models);

/// Puts the contents of \p Taken, one of its blocks, in the place of \p O.
void replaceWithBlock(Op &O, Block &Taken);

/// Whether \p O, or anything within it, writes memory or may exit.
bool hasSideEffects(const Op &O);
/// Whether \p Arm does no more than decide whether to fail or abandon.
bool onlyExits(const Block &Arm);

bool isIntegerDivision(const Op &O);
inline bool mayTrap(const Op &O) {
  return isIntegerDivision(O) || O.is(OpKind::Call);
}

/// Whether \p O may run where the program would not have run it.
bool isSpeculatable(const Function &F, const Op &O);
/// Whether it may, and neither touches memory nor holds blocks.
bool isSafeArithmetic(const Function &F, const Op &O);

} // namespace cuke::passes

#endif
