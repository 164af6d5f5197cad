#ifndef CUKE_PASSES_CPU_SPLITBORDERS_H
#define CUKE_PASSES_CPU_SPLITBORDERS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Gives the first and last few iterations of a flat raised loop a loop of
/// their own, where that frees the rest from clamps and tests of the index.
///
///   a[max(j - 1, 0)]   =>   a[j - 1] from j = 1, and the old form for j = 0
void splitBorders(Function &F);

} // namespace cuke::passes

#endif
