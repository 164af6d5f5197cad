#ifndef CUKE_PASSES_CPU_SPLITWINDOWS_H
#define CUKE_PASSES_CPU_SPLITWINDOWS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Where a window is cut short at the ends of an array, gives the iterations
/// with whole windows a loop of their own. Their inner loops have one length,
/// so they can run in lanes.
///
///   for i: for k in [max(0, i - r), min(n, i + r))
///   =>   for i in [r, n - r]: for k in [i - r, i + r)
void splitWindows(Function &F);

} // namespace cuke::passes

#endif
