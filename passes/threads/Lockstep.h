#ifndef CUKE_PASSES_THREADS_LOCKSTEP_H
#define CUKE_PASSES_THREADS_LOCKSTEP_H

#include "passes/threads/Threads.h"

namespace cuke::passes {

/// Adds a barrier, which costs a CPU nothing, to the loops whose steps the
/// threads had better take together. A loop that strides over the grid then
/// reads memory in order, and a counter that all share stays a scalar.
void chooseLockstep(Function &F, const Grid &Shape);

/// Makes all threads of a block take the same number of steps in each loop that
/// holds a barrier or a warp operation. Those that are done idle in an `if`.
///
///   for k < n[x]: sync   =>   for k < (tally max n[x]): if k < n[x]: sync
void convergeLoops(Function &F, const Grid &Shape);

} // namespace cuke::passes

#endif
