#ifndef CUKE_PASSES_CPU_VECTORIZE_H
#define CUKE_PASSES_CPU_VECTORIZE_H

#include "passes/Report.h"

namespace cuke::passes {

/// Lowers each `generate` and `reduce` to `for` loops, on vectors where that is
/// faster and within a `parallel`, whose bodies give the widths.
///
///   reduce i < n: s += x[i]   =>   for k < n / 8: v += x[8k .. 8k + 7]
///                                  s += the lanes of v
///                                  for the rest: s += x[i]
///
/// Needs the addresses that raiseLoops leaves.
void vectorize(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
