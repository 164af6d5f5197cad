#ifndef CUKE_PASSES_GPU_TEAMWORK_H
#define CUKE_PASSES_GPU_TEAMWORK_H

#include "passes/gpu/GridPlan.h"

namespace cuke::passes {

/// Makes it safe for all the threads of a team to run the body of the spine, in
/// which they share some loops and repeat all else. Only \p Leader stores
/// outside those loops, and a `sync` parts accesses that may meet.
void coordinateTeam(Function &F, const GridPlan &Plan, Value *Leader);

} // namespace cuke::passes

#endif
