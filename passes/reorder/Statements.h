#ifndef CUKE_PASSES_REORDER_STATEMENTS_H
#define CUKE_PASSES_REORDER_STATEMENTS_H

#include "passes/raise/Nest.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

/// A share of a loop's body that could be a loop of its own: some effects or
/// carried values, and all that they are computed from.
struct Share {
  llvm::SetVector<Op *> Ops;
  /// Positions among the carried values.
  llvm::SetVector<unsigned> Slots;
  /// Whether no iteration of it depends on another.
  bool Independent = false;

  void merge(const Share &Other);
};

/// The smallest shares of \p Loop, in an order in which their loops may run.
std::vector<Share> findShares(Nest &Analysis, Op &Loop);

/// Joins each share to the one before it, where \p Belong says so.
void mergeShares(std::vector<Share> &Shares,
                 llvm::function_ref<bool(const Share &, const Share &)> Belong);

/// Replaces \p Loop by one for each of \p Shares.
void splitLoop(Function &F, Op &Loop, llvm::ArrayRef<Share> Shares);

} // namespace cuke::passes

#endif
