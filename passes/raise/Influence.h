#ifndef CUKE_PASSES_RAISE_INFLUENCE_H
#define CUKE_PASSES_RAISE_INFLUENCE_H

#include "passes/analysis/Effects.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {

/// All that some of a loop's carried values affect within one iteration.
struct Influence {
  Influence(const Op &Loop, llvm::ArrayRef<unsigned> Slots);

  bool reaches(const Value *V) const { return Affected.contains(V); }

  llvm::DenseSet<const Value *> Affected;
  /// The carried values whose next value they affect.
  llvm::SmallVector<unsigned> NextValues;
  /// They decide what is read or written, or whether the program goes on.
  bool Observed = false;
};

} // namespace cuke::passes

#endif
