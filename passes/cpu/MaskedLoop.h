#ifndef CUKE_PASSES_CPU_MASKEDLOOP_H
#define CUKE_PASSES_CPU_MASKEDLOOP_H

#include "passes/cpu/Widen.h"

namespace cuke::passes {

/// A mask of the first \p Count lanes, or of all if there are fewer.
Value *buildFirstLanes(Builder &B, Value *Count, unsigned Lanes,
                       unsigned Width);

/// Whether \p Step has an access that no instruction makes under a mask.
bool goesByLane(Op &Step, unsigned Width);

/// Replaces a `generate` by whole vectors whose stores are aligned, and masked
/// ones for its two ends. False, changing nothing, unless \p MaskPays and a
/// processor with vectors of \p Width bytes has masks for all its accesses, or
/// the loop is `Exact` and so must round the same at its ends.
bool replaceByMaskedLoop(Function &F, Op &Loop, VectorShape Shape,
                         unsigned Width, bool MaskPays);

} // namespace cuke::passes

#endif
