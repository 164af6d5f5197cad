#ifndef CUKE_PASSES_THREADS_SPLITTHREADS_H
#define CUKE_PASSES_THREADS_SPLITTHREADS_H

#include "passes/threads/Threads.h"

namespace cuke::passes {

/// Turns each `threads` into a `generate` over its blocks, whose body is split
/// at barriers into loops over threads; see Phases.h. Every thread keeps its
/// arithmetic. The blocks of a launch that is checked run in order.
///
///   threads { f; sync; g }   =>   generate block: { for t: f;  for t: g }
void splitThreads(Function &F, Report &Log);

/// The same for one launch, to plain loops that one thread of the host runs.
void splitForHost(Function &F, Op &Threads);

} // namespace cuke::passes

#endif
