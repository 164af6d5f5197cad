#ifndef CUKE_PASSES_REQUESTS_ARRANGELOOPS_H
#define CUKE_PASSES_REQUESTS_ARRANGELOOPS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Carries out each `fuse` and `reorder` of the schedule, and makes a perfect
/// nest of the loops of each `tile`.
///
///   for i: for j: f(i, j)   =>   if the arrays do not overlap:
///                                  for j: for i: f(i, j)
///
/// All the changes to one nest share a guard. Needs simplified IR, and leaves
/// loops to be raised. Tells \p Log of the dependence that forbids a request.
void arrangeLoops(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
