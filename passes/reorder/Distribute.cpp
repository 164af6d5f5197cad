#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
#include "passes/reorder/Statements.h"
#include "passes/requests/Choices.h"

namespace cuke::passes {

static bool holdsLoop(const Share &Part) {
  return llvm::any_of(Part.Ops, [](const Op *O) {
    return O->isLoop() || llvm::any_of(O->blocks(), containsLoop);
  });
}

/// Apart, a nest or a carried value may find a schedule. Other recurrences are
/// best together, where each hides the latency of the rest.
static bool belongTogether(const Share &A, const Share &B) {
  if (A.Independent || B.Independent)
    return false;
  return !holdsLoop(A) && !holdsLoop(B) && A.Slots.empty() == B.Slots.empty();
}

Block *distribute(const Reordering &Task, Op &Loop) {
  if (llvm::count_if(Loop.block(), hasSideEffects) + Loop.numResults() < 2)
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  std::vector<Share> Shares;
  if (!Trial.begin() || !Trial.step([&](Nest &Analysis) {
        Shares = findShares(Analysis, *Trial.Root);
        mergeShares(Shares, belongTogether);
        return Shares.size() > 1;
      }))
    return nullptr;
  Task.Log.reordered(Loop,
                     "split into " + std::to_string(Shares.size()) + " loops");
  Task.Log.choices().chose(RequestKind::Distribute, Loop.Loc);
  splitLoop(Task.F, *Trial.Root, Shares);
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
