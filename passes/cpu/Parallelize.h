#ifndef CUKE_PASSES_CPU_PARALLELIZE_H
#define CUKE_PASSES_CPU_PARALLELIZE_H

#include "passes/Report.h"

namespace cuke::passes {

/// Splits each outermost `generate` and `reduce` into chunks for threads, with
/// a copy of the chunk for each vector width.
///
///   reduce i < n: s += x[i]   =>   parallel c: part[c] = reduce over chunk c
///                                  for c: s += part[c]
///
/// The chunks depend on the trip counts alone, so a result does not depend on
/// the number of threads. Little work makes one chunk, which needs no thread.
void parallelize(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
