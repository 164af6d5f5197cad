#ifndef CUKE_PASSES_METHODS_SWAPS_H
#define CUKE_PASSES_METHODS_SWAPS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// A wave equation passes three arrays round.
constexpr int64_t MaxSwapPeriod = 4;

/// If \p Loop only passes its carried values round, as `std::swap(now, next)`
/// does, the few iterations after which all are back in place.
std::optional<int64_t> periodOfSwaps(const Op &Loop);

/// Replaces such a loop by one that does a period at a time, and so carries
/// nothing. Leaves any other loop alone.
void unrollSwaps(Function &F, Op &Loop);

} // namespace cuke::passes

#endif
