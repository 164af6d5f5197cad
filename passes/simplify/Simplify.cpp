#include "passes/simplify/Simplify.h"

namespace cuke::passes {

/// Real code settles in about ten rounds; stopping early only loses speed.
static constexpr unsigned MaxRounds = 64;

void simplify(const Scope &Within) {
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    bool Changed = false;
    for (const auto Step : {promoteLocals, fold, reuseValues, removeDeadCode,
                            hoistInvariants, countLoops})
      Changed |= Step(Within);
    // A body's true size shows only once it is clean.
    if (!Changed && !unrollShortLoops(Within))
      return;
  }
}

void simplify(Function &F) { simplify(Scope{F, F.body()}); }

} // namespace cuke::passes
