#include "passes/requests/Tiling.h"

#include "passes/methods/Method.h"
#include "passes/requests/Legality.h"

namespace cuke::passes {

/// Puts a loop of \p Count iterations round \p Inner, which carries its values.
static Op *wrapInLoop(Function &F, Op &Inner, Value *Count) {
  const Values Results = Inner.results();
  Op *Outer = Builder(F, &Inner).forLoop(
      Count, initialValues(Inner),
      [](Builder &, Value *, llvm::ArrayRef<Value *> Same) {
        return Values(Same);
      });
  Inner.moveBefore(&backEdge(*Outer));
  for (const auto [Slot, Argument] :
       llvm::enumerate(carriedArguments(*Outer))) {
    Argument->Name = carriedArguments(Inner)[Slot]->Name;
    Results[Slot]->replaceAllUsesWith(Outer->result(Slot));
    Inner.setOperand(Slot + 1, Argument);
    backEdge(*Outer).setOperand(Slot, Results[Slot]);
  }
  return Outer;
}

/// Makes \p Loop run \p Count of its iterations, from \p First.
static void narrowTo(Function &F, Op &Loop, Value *First, Value *Count) {
  Loop.setOperand(0, Count);
  Value *Index = Builder(F, &Loop.block().front()).add(First, First);
  indexOf(Loop)->replaceAllUsesWith(Index);
  Index->definition()->setOperand(1, indexOf(Loop));
}

std::optional<Obstacle> Tiling::checkCut(Nest &Analysis, Cut &Next) const {
  const Op &Top = *Loops.front();
  Op &Loop = *Next.Loop;
  if (&Loop == &Top) {
    Next.Independent = Top.Attrs.Independent;
    return std::nullopt;
  }
  if (Top.defines(Loop.operand(0))) {
    Next.Bound = mostIterations(Analysis, Loop);
    if (!Next.Bound)
      return boundsVary(Analysis.F, Loop);
  }
  for (const Op *Outer : Loops)
    if (Outer != &Loop && Outer->contains(&Loop))
      if (auto Why = whyNotCross(Analysis, *Outer, Loop))
        return Why;
  // Its tiles span many iterations of the loops round it.
  const Polynomial Index = positionIn(Analysis, Loop);
  const AccessList All = Analysis.accessesIn(Loop);
  Next.Independent =
      !whyNotOvertake(Analysis, All, All, Top, ahead(Index, Index));
  return std::nullopt;
}

std::optional<Obstacle> Tiling::check(Nest &Analysis) {
  for (const NamedLoop &Name : Asked.Loops) {
    Op *Loop =
        *llvm::find_if(Loops, [&](Op *Each) { return isCalled(*Each, Name); });
    if (auto Why = checkCut(Analysis, Cuts.emplace_back(Cut{Loop, Name.Size})))
      return Why;
  }
  if (Loops.size() == 1)
    return std::nullopt;
  // What lies between the loops runs again for each tile.
  const AccessList Within = Analysis.accessesIn(*Loops.back());
  AccessList Between = Analysis.accessesIn(*Loops.front());
  llvm::erase_if(Between, [&](const Access *Of) {
    return llvm::is_contained(Within, Of);
  });
  if (auto Why = whyNotOvertake(Analysis, Between, Within, *Loops.front()))
    return Why;
  return whyOrderMatters(Analysis.F, *Loops.front());
}

void Tiling::build(const Nest &Analysis) {
  Function &F = Analysis.F;
  Op &Top = *Loops.front();
  Code C(Builder(F, &Top));
  struct Part {
    Int First, Count;
    bool Varies = false;
  };
  llvm::MapVector<Op *, Part> Parts;
  for (const Cut &Each : Cuts)
    if (!Parts.contains(Each.Loop))
      Parts[Each.Loop] = {C(0),
                          most(Each.Bound ? evaluate(C, Analysis, *Each.Bound)
                                          : C(Each.Loop->operand(0)),
                               0),
                          Each.Bound.has_value()};
  for (Cut &Each : Cuts) {
    Part &Rest = Parts[Each.Loop];
    Each.Tiles = wrapInLoop(F, Top, divideUp(Rest.Count, Each.Size));
    Each.Tiles->Loc = Each.Loop->Loc;
    Each.Tiles->Attrs = {.Independent = Each.Independent, .Tiles = true};
    C.B = Builder(F, &Top);
    const Int Start = C(indexOf(*Each.Tiles)) * Each.Size;
    Rest.First = Rest.First + Start;
    Rest.Count = clamp(Rest.Count - Start, 0, Each.Size);
  }
  for (const auto &[Loop, Own] : Parts) {
    C.B = Builder(F, Loop);
    narrowTo(F, *Loop, Own.First,
             Own.Varies ? clamp(C(Loop->operand(0)) - Own.First, 0, Own.Count)
                        : Own.Count);
  }
}

Op *Tiling::tilesOf(const Op &Loop) const {
  for (const Cut &Each : llvm::reverse(Cuts))
    if (Each.Loop == &Loop)
      return Each.Tiles;
  return nullptr;
}

} // namespace cuke::passes
