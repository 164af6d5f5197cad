#include "passes/simplify/Fold.h"

#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

bool isPureScalar(const Op &O) {
  return effectOf(O.Kind) == Effect::Pure && O.numResults() == 1 &&
         !O.result()->type().isVector() &&
         llvm::none_of(O.operands(),
                       [](const Value *V) { return V->type().isVector(); });
}

/// In a launch, loops and accesses stand where the threads need them.
bool foldOp(Function &F, Op &O, bool InLaunch) {
  if (InLaunch && !isPureScalar(O))
    return false;
  if (O.is(OpKind::If))
    return foldIf(F, O);
  if (O.isLoop())
    return foldLoop(F, O);
  if (isAccess(O))
    return foldAccess(F, O);
  if ((O.is(OpKind::Assume) && O.operand(0) == F.boolean(true)) ||
      (O.is(OpKind::Free) && O.operand(0)->isConstant())) {
    O.erase();
    return true;
  }
  Value *Simpler = isPureScalar(O) ? foldValue(F, O) : nullptr;
  if (!Simpler)
    return false;
  if (Simpler != O.result()) {
    if (Simpler->definition() && Simpler->Name.empty())
      Simpler->Name = O.result()->Name;
    O.replaceWith(Simpler);
  }
  return true;
}

bool foldBlock(Function &F, Block &Body, bool InLaunch) {
  bool Changed = false;
  for (Op &O : llvm::make_early_inc_range(Body)) {
    for (Block &Inner : O.blocks())
      Changed |= foldBlock(F, Inner, InLaunch || O.is(OpKind::Launch));
    Changed |= foldOp(F, O, InLaunch);
  }
  return Changed;
}

} // namespace

bool fold(const Scope &Within) {
  return foldBlock(Within.F, Within.Body, /*InLaunch=*/false);
}

} // namespace cuke::passes
