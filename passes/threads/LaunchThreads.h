#ifndef CUKE_PASSES_THREADS_LAUNCHTHREADS_H
#define CUKE_PASSES_THREADS_LAUNCHTHREADS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Turns each `threads` into a `launch` of the same shape and arithmetic, with
/// the `need`s and inspectors that offload gives any nest. The host gets plain
/// loops, for a launch that a device cannot run.
///
///   threads { y[t] = x[t] }   =>   need x; need y; launch { y[t] = x[t] }
void launchThreads(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
