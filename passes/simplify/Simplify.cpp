#include "passes/simplify/Simplify.h"

namespace cuke::passes {

/// Real code settles in about ten rounds; stopping early only loses speed.
static constexpr unsigned MaxRounds = 64;

void simplify(const Scope &Within) {
  removeDeadCode(Within); // Passes leave much behind.
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    bool Changed = false;
    for (const auto Step : {promoteLocals, fold, reuseValues, removeDeadCode,
                            hoistInvariants, countLoops})
      Changed |= Step(Within);
    // These need to see a body as it really is, once it is clean.
    if (!Changed && !unrollShortLoops(Within) && !carrySearches(Within) &&
        !carryOffsets(Within))
      return;
  }
}

void simplify(Function &F) { simplify(Scope{F, F.body()}); }

static void repeat(Function &F,
                   std::initializer_list<bool (*)(const Scope &)> Steps) {
  bool Changed = true;
  for (unsigned Round = 0; Changed && Round < MaxRounds; ++Round) {
    Changed = false;
    for (const auto Step : Steps)
      Changed |= Step(Scope{F, F.body()});
  }
}

void tidy(Function &F) { repeat(F, {fold, reuseValues, removeDeadCode}); }

void dropRepeats(Function &F) { repeat(F, {reuseValues, removeDeadCode}); }

} // namespace cuke::passes
