#include "passes/loops/Dependences.h"
#include "passes/reorder/Permute.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
#include "passes/requests/Choices.h"

namespace cuke::passes {

static bool isWorthSwapping(Op &Outer, bool OnDevice) {
  Op *Inner = perfectlyNested(Outer);
  if (!Inner || Outer.numResults() || Inner->numResults())
    return false;
  const Walks Count = countWalks(Outer, *Inner);
  return OnDevice || Count.WithOuter > Count.WithInner;
}

static bool maySwap(Nest &Analysis, Op &Outer, Op &Inner, bool OnDevice) {
  const Polynomial I = positionIn(Analysis, Outer),
                   J = positionIn(Analysis, Inner);
  const AccessList All = Analysis.accessesIn(Inner);
  return canPermute(Analysis, {&Outer, &Inner}, {&Inner, &Outer}) &&
         (OnDevice ? neverMeet(Analysis, All, All, Outer, ahead(J, J))
                   : neverMeet(Analysis, All, All, Outer,
                               {ahead(I, I), behind(J, J)}));
}

Block *interchange(const Reordering &Task, Op &Loop) {
  if (!isWorthSwapping(Loop, Task.OnDevice))
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  if (!Trial.begin() || !isWorthSwapping(*Trial.Root, Task.OnDevice))
    return nullptr;
  Op *Outer = Trial.Root, *Inner = perfectlyNested(*Outer);
  if (!Trial.step([&](Nest &Analysis) {
        return maySwap(Analysis, *Outer, *Inner, Task.OnDevice);
      }))
    return nullptr;
  Task.Log.reordered(Loop, "interchanged with the loop at line " +
                               std::to_string(Inner->Loc.Line));
  Task.Log.choices().chose(RequestKind::Reorder, {Inner->Loc, Outer->Loc});
  permute(Task.F, {Outer, Inner}, {Inner, Outer});
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
