#ifndef CUKE_PASSES_REQUESTS_SELECTREQUESTS_H
#define CUKE_PASSES_REQUESTS_SELECTREQUESTS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Leaves in the schedule only the requests that cuke would not meet by itself,
/// which trial runs of the CPU's pipeline show. So a schedule that the report
/// printed gives exactly the code that it was printed for.
///
/// \p ForDevice also drops those that a GPU has no use for, and tells \p Log.
///
///   parallel(i); unroll(j=4), where i would have the threads anyway
///   =>   unroll(j=4)
void selectRequests(ir::Function &F, Report &Log, bool ForDevice);

} // namespace cuke::passes

#endif
