#ifndef CUKE_PASSES_CPU_PREFETCHSTREAMS_H
#define CUKE_PASSES_CPU_PREFETCHSTREAMS_H

#include "ir/IR.h"

namespace cuke::passes {

/// Makes each vector loop ask ahead for the arrays that it walks. A processor's
/// own prefetcher stops at each page, and whenever the loop does other work.
/// In a tuned function, whether to do so is chosen as it runs.
///
///   for i: f(x[i])   =>   for i: prefetch x[i + ahead]; f(x[i])
void prefetchStreams(ir::Function &F);

} // namespace cuke::passes

#endif
