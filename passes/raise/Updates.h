#ifndef CUKE_PASSES_RAISE_UPDATES_H
#define CUKE_PASSES_RAISE_UPDATES_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// A load and a store that merge a value into an integer: `bins[k] += w`.
struct Update {
  Op *Load, *Store;
  Combiner::Kind How;
};

/// The updates of each array that the nest reaches at computed positions, and
/// does nothing with but update in one way. Their order cannot matter, so their
/// accesses are marked as commuting.
std::vector<Update> findUpdates(Nest &Analysis);

/// Replaces the store by an `update`.
void makeAtomic(Function &F, const Update &Pair);

} // namespace cuke::passes

#endif
