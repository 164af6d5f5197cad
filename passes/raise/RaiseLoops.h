#ifndef CUKE_PASSES_RAISE_RAISELOOPS_H
#define CUKE_PASSES_RAISE_RAISELOOPS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Raises each outermost loop whose iterations can be shown to be independent,
/// and such loops within it, to `generate` or `reduce`.
///
///   for i < n: y[i] = x[i]   =>   if y and x are the same or do not overlap:
///                                   generate i < n: y[i] = x[i]
///                                 else: abandon
///
/// What cannot be proved goes into a guard ahead of the nest. Where that fails,
/// the function is abandoned to the user's code if it has written nothing yet,
/// and otherwise runs a sequential copy of the nest. Addresses in a raised nest
/// are rewritten as sums in i64. Needs simplified IR.
void raiseLoops(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
