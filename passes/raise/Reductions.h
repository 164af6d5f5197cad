#ifndef CUKE_PASSES_RAISE_REDUCTIONS_H
#define CUKE_PASSES_RAISE_REDUCTIONS_H

#include "passes/Report.h"
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Gives the `for` \p Loop a combiner for each value that it carries, adding
/// the flags that selections need. If some value has none, it changes nothing
/// and says why.
///
/// A value qualifies only if the loop does nothing with it but update it: a
/// running sum that is also stored is no reduction.
std::optional<Obstacle> findCombiners(Function &F, Op &Loop);

/// `m = m > x ? m : x` forgets all before a NaN, so it is a maximum only where
/// there is none. Makes \p Loop take such a maximum and watch for NaN, and adds
/// a copy of the original that runs if it met one.
void splitOffNaNs(Function &F, Op &Loop);

/// Where \p Loop sets the value that it carries in \p Slot, and where it uses
/// it.
std::vector<Obstacle::End> endsOfCarried(const Op &Loop, unsigned Slot);
Obstacle carriedObstacle(const Op &Loop, unsigned Slot);

/// "a map", "a sum and a maximum".
std::string describeCombiners(const Op &Loop);

} // namespace cuke::passes

#endif
