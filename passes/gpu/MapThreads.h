#ifndef CUKE_PASSES_GPU_MAPTHREADS_H
#define CUKE_PASSES_GPU_MAPTHREADS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Turns each outermost `generate` and `reduce` into a `launch`.
///
///   generate i:                      launch teams:
///     s = reduce j: a[i][j]     =>     for i along y:
///     y[i] = s                           s = merge (for j along x: a[i][j])
///                                        if leader: y[i] = s
///
/// The order of a reduction depends on the launch's geometry alone. Needs what
/// raiseForDevice leaves.
void mapThreads(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
