#ifndef CUKE_PASSES_THREADS_CHECKS_H
#define CUKE_PASSES_THREADS_CHECKS_H

#include "passes/threads/Threads.h"

namespace cuke::passes {

/// Has each thread tell the runtime of its accesses and barriers, so that it
/// can find the faults of docs/threads.md#checked-mode.
void insertChecks(Function &F, const Grid &Shape);

} // namespace cuke::passes

#endif
