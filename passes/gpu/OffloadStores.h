#ifndef CUKE_PASSES_GPU_OFFLOADSTORES_H
#define CUKE_PASSES_GPU_OFFLOADSTORES_H

#include "ir/IR.h"

namespace cuke::passes {

/// In a loop that holds a nest for the device, makes a nest of one iteration
/// from each run of single stores to arrays, with the loads that serve only
/// them. Otherwise each step would wait for the device, and copy both ways.
///
///   for t: { generate i: ...; u[0] = u[1] }
///   =>   for t: { generate i: ...; generate 1: u[0] = u[1] }
///
/// Needs what raiseForDevice leaves.
void offloadStores(ir::Function &F);

} // namespace cuke::passes

#endif
