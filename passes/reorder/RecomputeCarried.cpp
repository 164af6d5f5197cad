#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"

namespace cuke::passes {
namespace {

/// Whether \p Carried is used, and only lags behind something that the loop
/// makes afresh in each iteration.
bool isLagging(const Function &F, const Op &Loop, const Value *Carried) {
  Value *Next = nextValueOf(Loop, Carried);
  return !Carried->users().empty() &&
         llvm::none_of(carriedArguments(Loop),
                       [&](const Value *V) { return dependsOn(Next, V); }) &&
         llvm::all_of(sliceOf(Next, Loop), [&](const Op *O) {
           return O->is(OpKind::Load) || isSpeculatable(F, *O);
         });
}

bool recompute(Nest &Analysis, Op &Loop, Value *Carried) {
  Value *Next = nextValueOf(Loop, Carried);
  AccessList Inputs;
  for (const Op *O : sliceOf(Next, Loop))
    Inputs.append(Analysis.accessesIn(*O));
  if (!neverMeet(Analysis, Inputs, Analysis.accessesIn(Loop), Loop))
    return false;

  Op &First = Loop.block().front();
  Code C(Builder(Analysis.F, &First));
  const Int Index = C(indexOf(Loop)), IsLater = 0 < Index;
  Rebuilder Before(C, Loop);
  Before.Map.set(indexOf(Loop), Index - 1);
  Value *Previous = Before(Next);
  for (const Access *Of : Inputs) {
    Op &Load = *Before(Of->Source->result())->definition();
    Builder B(Analysis.F, &Load);
    addMask(B, Load, IsLater);
  }
  Value *Same =
      C.B.select(IsLater, Previous, initialValues(Loop)[Carried->index() - 1]);
  Same->Name = Carried->Name;
  Carried->replaceAllUsesWith(Same);
  return true;
}

} // namespace

Block *recomputeCarried(const Reordering &Task, Op &Loop) {
  const auto FindLagging = [&](const Op &In) -> Value * {
    for (Value *Carried : carriedArguments(In))
      if (isLagging(Task.F, In, Carried))
        return Carried;
    return nullptr;
  };
  if (!Loop.isCounted() || !FindLagging(Loop))
    return nullptr;
  Rewrite Trial(Task.F, Loop);
  if (!Trial.begin() || !FindLagging(*Trial.Root))
    return nullptr;
  while (Value *Carried = FindLagging(*Trial.Root))
    if (!Trial.step([&](Nest &Analysis) {
          return recompute(Analysis, *Trial.Root, Carried);
        }))
      return nullptr;
  if (!Trial.step(
          [&](Nest &Analysis) { return isParallel(Analysis, *Trial.Root); }))
    return nullptr;
  Task.Log.reordered(
      Loop, "what it keeps from the iteration before is computed again");
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
