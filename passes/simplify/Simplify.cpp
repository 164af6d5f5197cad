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
    // These need to see a body as it really is, once it is clean.
    if (!Changed && !unrollShortLoops(Within) && !carrySearches(Within))
      return;
  }
}

void simplify(Function &F) { simplify(Scope{F, F.body()}); }

} // namespace cuke::passes
