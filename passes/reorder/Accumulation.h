#ifndef CUKE_PASSES_REORDER_ACCUMULATION_H
#define CUKE_PASSES_REORDER_ACCUMULATION_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// An innermost loop that looks like the heart of a contraction. It sums, for
/// each point of two or more other loops, values that many points share.
struct Accumulation {
  /// From the outside in, each directly within the one before.
  llvm::SmallVector<Op *> Loops;
  /// Those among them that choose the sum, and those that add to it.
  llvm::SmallVector<Op *> Free, Summing;
  /// Null if the sum is a carried value.
  Op *Load = nullptr, *Store = nullptr;
};

/// Judges by the shape of the code alone.
std::vector<Accumulation> findAccumulations(Op &Root);

} // namespace cuke::passes

#endif
