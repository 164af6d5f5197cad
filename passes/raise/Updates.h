#ifndef CUKE_PASSES_RAISE_UPDATES_H
#define CUKE_PASSES_RAISE_UPDATES_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// A load and a store that merge a value into a number: `bins[k] += w`.
struct Update {
  Op *Load, *Store;
  Combiner::Kind How;
};

/// Empty unless \p Accesses, all through one base, are updates of one kind.
std::vector<Update> asUpdates(const Function &F, llvm::ArrayRef<Op *> Accesses);

/// Builds, ahead of the store, what is merged in.
Value *amountOf(Function &F, const Update &Pair);

/// The updates of each integer array that the nest reaches at computed
/// positions, and does nothing with but update in one way. Their order cannot
/// matter, so their accesses are marked as commuting.
std::vector<Update> findUpdates(Nest &Analysis);

/// Replaces the store by an `update`.
void makeAtomic(Function &F, const Update &Pair);

} // namespace cuke::passes

#endif
