#include "passes/analysis/Effects.h"

#include "passes/analysis/Alias.h"

namespace cuke::passes {

Values undefsLike(Function &F, llvm::ArrayRef<Value *> Models) {
  Values Undefs;
  for (const Value *Model : Models)
    Undefs.push_back(F.undef(Model->type()));
  return Undefs;
}

void replaceWithBlock(Op &O, Block &Taken) {
  while (!Taken.onlyYields())
    Taken.front().moveBefore(&O);
  O.replaceWith(Values(Taken.yield().operands()));
}

bool hasSideEffects(const Op &O) {
  const Effect Does = effectOf(O.Kind);
  return Does == Effect::Writes || Does == Effect::Exits ||
         Does == Effect::Lifetime ||
         llvm::any_of(O.blocks(), [](const Block &Inner) {
           return llvm::any_of(Inner, hasSideEffects);
         });
}

bool onlyExits(const Block &Arm) {
  for (const Op &O : Arm)
    if (effectOf(O.Kind) != Effect::Pure)
      return effectOf(O.Kind) == Effect::Exits ||
             (O.is(OpKind::If) && O.next() == &Arm.yield() &&
              onlyExits(O.block(0)) && O.block(1).onlyYields());
  return false;
}

bool isIntegerDivision(const Op &O) {
  return (O.is(OpKind::Div) || O.is(OpKind::Rem)) &&
         O.result()->type().isInteger();
}

bool isSpeculatable(const Function &F, const Op &O) {
  if (isIntegerDivision(O)) {
    const Value *Divisor = O.operand(1);
    if (const Op *Splat = definedBy(Divisor, OpKind::Splat))
      Divisor = Splat->operand(0);
    const int64_t Number = Divisor->asInteger().value_or(0);
    return Number != 0 && Number != -1;
  }
  if (O.is(OpKind::Math))
    return !F.Strict || !maySetErrno(O.Attrs.Callee);
  if (O.is(OpKind::Load))
    return isDereferenceable(F, O);
  return effectOf(O.Kind) == Effect::Pure && !O.is(OpKind::Yield) &&
         !O.is(OpKind::Call);
}

bool isSafeArithmetic(const Function &F, const Op &O) {
  return !isAccess(O) && !O.numBlocks() && isSpeculatable(F, O);
}

} // namespace cuke::passes
