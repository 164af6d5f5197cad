#ifndef CUKE_PASSES_METHODS_SWAPS_H
#define CUKE_PASSES_METHODS_SWAPS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Whether each iteration of \p Loop swaps its carried values in pairs, as
/// `std::swap(now, next)` does.
bool onlySwaps(const Op &Loop);

/// Replaces such a loop by one that does two iterations at a time, and so
/// carries nothing.
/// Leaves any other loop alone.
void unrollSwaps(Function &F, Op &Loop);

} // namespace cuke::passes

#endif
