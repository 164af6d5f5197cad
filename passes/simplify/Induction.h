#ifndef CUKE_PASSES_SIMPLIFY_INDUCTION_H
#define CUKE_PASSES_SIMPLIFY_INDUCTION_H

#include "ir/Builder.h"
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// How a carried integer or pointer grows by the same amount in each iteration.
struct Induction {
  /// Values from outside the loop, each with whether it is subtracted.
  llvm::SmallVector<std::pair<Value *, bool>, 2> Terms;
  /// It may wrap round; otherwise overflow is undefined.
  bool Wraps = false;

  static std::optional<Induction> of(const Op &Loop, unsigned Slot);

  std::optional<int64_t> constantStep() const;
  /// The step as an i64.
  Value *buildStep(Builder &B) const;
  /// The value after \p Count iterations.
  Value *buildValue(Builder &B, Value *Initial, Value *Count) const;
};

/// Builds, ahead of the `while` \p Loop, the number of times that its body
/// runs. Null if that cannot be known. With \p MayAssume, a counter that could
/// wrap round is assumed not to.
Value *buildTripCount(Function &F, Op &Loop, bool MayAssume);

/// Replaces \p While, whose body runs \p Count times.
void replaceWithFor(Function &F, Op &While, Value *Count);

} // namespace cuke::passes

#endif
