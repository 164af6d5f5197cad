#ifndef CUKE_PASSES_REQUESTS_CHECKSCHEDULE_H
#define CUKE_PASSES_REQUESTS_CHECKSCHEDULE_H

#include "passes/Report.h"

namespace cuke::passes {

/// Refuses, with the best reason that \p Log has, each request that no pass has
/// carried out. So none is ignored. Changes nothing, and comes last.
void checkSchedule(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
