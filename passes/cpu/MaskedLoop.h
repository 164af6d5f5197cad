#ifndef CUKE_PASSES_CPU_MASKEDLOOP_H
#define CUKE_PASSES_CPU_MASKEDLOOP_H

#include "passes/cpu/Widen.h"

namespace cuke::passes {

/// Replaces a flat `generate` by whole vectors whose stores are aligned, and
/// masked ones for its two ends. False, changing nothing, unless a processor
/// with vectors of \p Width bytes has masks for all its accesses, or the loop
/// is `Exact` and so must round the same at its ends.
bool replaceByMaskedLoop(Function &F, Op &Loop, VectorShape Shape,
                         unsigned Width);

} // namespace cuke::passes

#endif
