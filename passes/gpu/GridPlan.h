#ifndef CUKE_PASSES_GPU_GRIDPLAN_H
#define CUKE_PASSES_GPU_GRIDPLAN_H

#include "passes/analysis/Effects.h"
#include "passes/gpu/DistinctBases.h"

namespace cuke::passes {

/// Raised loops, each the only one in the body of the last, whose iterations
/// threads can share in any way without waiting for one another.
struct Chain {
  llvm::SmallVector<Op *> Loops;
  /// The one whose neighbouring iterations touch neighbouring memory most.
  Op *Densest = nullptr;
};

/// How the threads of a launch are to share a nest.
struct GridPlan {
  Role Shape = Role::Grid;
  /// Starts at the nest's root. Each iteration gets a thread, or a team.
  Chain Spine;
  /// With teams, the loops within the spine that a team's threads share.
  llvm::SmallVector<Chain> Shared;
  DistinctBases Distinct;
};

/// Chooses the plan that makes the fewest memory transactions.
GridPlan planGrid(const Function &F, Op &Root);

} // namespace cuke::passes

#endif
