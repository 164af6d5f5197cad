#include "passes/tensor/ComputeAt.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

void computeAt(Builder B, Temporary &T, const Temporary::Producer &Nest,
               llvm::ArrayRef<Polynomial> Indices, llvm::ArrayRef<Op *> Loads,
               Value *Mask) {
  Function &F = B.function();
  const auto AllAxes = T.axes();
  const auto Left = llvm::ArrayRef(AllAxes).drop_front(Indices.size());
  Values Extents;
  for (const unsigned Axis : Left)
    Extents.push_back(T.extents()[Axis]);
  Value *Part = buildTemporary(B, Extents, T.elementBytes());
  const auto Redirect = [&](Op &Access) {
    // The values of a copy do not last, so `T` must not remember them.
    Temporary Fresh(T.Alloca);
    const Temporary::Element At = *Fresh.elementOf(Access);
    Builder Here(F, &Access);
    Values Inner;
    for (const unsigned Axis : Left)
      Inner.push_back(
          Materializer(Fresh.Table, Here, false).build(At.Indices[Axis]));
    Access.setOperand(addressIndex(Access),
                      buildElement(Here, Part, Inner, At.Offset));
  };

  const auto Produce = [&](Builder &Into) {
    Values Given;
    for (const Polynomial &Index : Indices)
      Given.push_back(Materializer(T.Table, Into, false).build(Index));
    ValueMap Map;
    Op *Copy = Into.clone(Nest.root(), Map);
    for (Op *Access : collect(*Copy, isAccess))
      if (baseOf(addressOf(*Access)) == T.Alloca.result())
        Redirect(*Access);
      else if (Access->is(OpKind::Store) && !isLocalTo(*Access, *Copy))
        Access->erase(); // The original still makes its other results.
    for (auto [Original, Index] : llvm::zip(Nest.Loops, Given)) {
      Op &Loop = *loopOfIndex(Map[indexOf(*Original)]);
      indexOf(Loop)->replaceAllUsesWith(Index);
      replaceWithBlock(Loop, Loop.block());
    }
    return Values{};
  };
  llvm::for_each(Loads, [&](Op *Load) { Redirect(*Load); });
  if (Mask)
    B.ifElse(Mask, Produce);
  else
    Produce(B);
}

} // namespace cuke::passes
