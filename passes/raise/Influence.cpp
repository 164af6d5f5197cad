#include "passes/raise/Influence.h"

namespace cuke::passes {

static bool canMisbehave(const Op &O) {
  const Effect Does = effectOf(O.Kind);
  if (isIntegerDivision(O))
    return !O.operand(1)->isConstant();
  return O.isLoop() || (Does != Effect::Pure && Does != Effect::Nested) ||
         llvm::any_of(O.blocks(), [](const Block &Inner) {
           return llvm::any_of(Inner, canMisbehave);
         });
}

Influence::Influence(const Op &Loop, llvm::ArrayRef<unsigned> Slots) {
  Values Pending;
  const auto Reach = [&](Value *V) {
    if (Affected.insert(V).second)
      Pending.push_back(V);
  };
  const auto ReachCarried = [&](const Op &Inner, unsigned Slot) {
    Reach(carriedArguments(Inner)[Slot]);
    if (Inner.isCounted())
      Reach(Inner.result(Slot));
  };
  const auto FollowYield = [&](const Op &Yield, unsigned Index) {
    const Op &Owner = *Yield.parentOp();
    if (&Owner == &Loop)
      NextValues.push_back(Index);
    else if (Owner.is(OpKind::If))
      Reach(Owner.result(Index));
    else if (&Yield == &backEdge(Owner))
      ReachCarried(Owner, Index);
    else if (Index == 0)
      Observed = true;
    else
      Reach(Owner.result(Index - 1));
  };
  const auto Follow = [&](const Op &User, unsigned Index) {
    if (User.is(OpKind::Yield))
      FollowYield(User, Index);
    else if (User.isLoop() && Index >= User.isCounted())
      ReachCarried(User, Index - User.isCounted());
    else if (canMisbehave(User))
      Observed = true;
    else
      llvm::for_each(User.results(), Reach);
  };

  for (const unsigned Slot : Slots)
    Reach(carriedArguments(Loop)[Slot]);
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    for (const Op *User : V->users())
      for (auto [Index, Operand] : llvm::enumerate(User->operands()))
        if (Operand == V)
          Follow(*User, Index);
  }
}

} // namespace cuke::passes
