#ifndef CUKE_PASSES_REQUESTS_UNROLLASASKED_H
#define CUKE_PASSES_REQUESTS_UNROLLASASKED_H

#include "passes/Report.h"

namespace cuke::passes {

/// Carries out each `unroll` of the schedule.
///
///   for i < n: f(i)   =>   for i < n / 2: f(2 * i); f(2 * i + 1)
///                          for i < n % 2: f(n / 2 * 2 + i)
///
/// No operation changes its turn. Runs once loops have their vectors or their
/// GPU threads, so an iteration may be a whole vector.
void unrollAsAsked(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
