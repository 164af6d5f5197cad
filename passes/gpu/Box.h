#ifndef CUKE_PASSES_GPU_BOX_H
#define CUKE_PASSES_GPU_BOX_H

#include "passes/analysis/Atoms.h"
#include "passes/analysis/Reachability.h"

namespace cuke::passes {

/// Exactly the bytes that an access touches in one run of a loop: `Size` of
/// them at `Base` + `Offset` + the sum of each loop's index times its stride.
struct Box {
  struct Dimension {
    Op *Loop;
    Polynomial Stride;
    Value *count() const { return Loop->operand(0); }
  };

  Value *Base = nullptr;
  Polynomial Offset;
  int64_t Size = 0;
  /// From the inside out, without the loops that do not move the address.
  llvm::SmallVector<Dimension> Dimensions;
  /// Unless this holds, the box is empty.
  EntryCondition Runs;
  /// The access, or the branch that makes its like in every arm.
  const Op *Site = nullptr;

  bool hasShapeOf(const Box &Other) const;
};

/// None if the address of \p Access is irregular, or if only \p Loop can tell
/// whether it runs. A store counts as unconditional where every arm of a branch
/// has its like.
std::optional<Box> boxOf(Op &Access, const Op &Loop, Atoms &Table);

/// Whether two accesses have one address and size, in any one iteration.
bool haveSamePlace(const Op &A, const Op &B, Atoms &Table);

} // namespace cuke::passes

#endif
