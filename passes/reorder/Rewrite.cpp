#include "passes/reorder/Rewrite.h"

#include "passes/raise/Guard.h"
#include "passes/raise/Materialize.h"

namespace cuke::passes {

bool Rewrite::begin(llvm::function_ref<void(Op &)> Prepare) {
  Passes = F.boolean(true);
  // What follows an assert may rely on it.
  return isolate(Prepare) &&
         step([&](Nest &Analysis) { return !settleAssumptions(Analysis); }) &&
         !holds(*Gate, OpKind::Fail);
}

bool Rewrite::step(llvm::function_ref<bool(Nest &)> Change) {
  Nest Analysis(F, *Gate);
  if (!Change(Analysis))
    return false;
  Builder B(F, Gate);
  Passes = B.both(Passes, buildGuard(Analysis, B));
  return true;
}

Block &Rewrite::finish(bool OnDevice) {
  open(Passes);
  commit({.OnDevice = OnDevice});
  return Gate->block(0);
}

void rebase(Function &F, Op &Access, Value *Base) {
  Builder B(F, &Access);
  Access.setOperand(addressIndex(Access),
                    B.offset(Base, buildOffsetFromBase(B, addressOf(Access))));
}

} // namespace cuke::passes
