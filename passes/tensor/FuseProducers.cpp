#include "passes/tensor/FuseProducers.h"

#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

/// Leaves the loops of nests whole.
static void simplifyNests(Function &F) {
  simplify(Scope{.F = F, .Body = F.body(), .Unrolls = false});
}

bool isInLoopOverElements(const Op &O) {
  Op *Outer = O.parentOp();
  if (!Outer)
    return false;
  const auto StoresByIndex = [&](const Op &Store) {
    return Store.is(OpKind::Store) && !isLocalTo(Store, *Outer) &&
           definedBy(baseOf(addressOf(Store)), OpKind::Alloca) &&
           dependsOn(addressOf(Store), indexOf(*Outer));
  };
  return (Outer->isCounted() && !holds(*Outer, OpKind::Free) &&
          holds(*Outer, StoresByIndex)) ||
         isInLoopOverElements(*Outer);
}

llvm::SmallVector<Op *> findTemporaries(Function &F) {
  return collect(F.body(), [](const Op &O) {
    llvm::SmallVector<Op *> Accesses;
    return O.Attrs.Scoped && !O.Attrs.Kept &&
           findAccesses(O.result(), Accesses) &&
           llvm::none_of(Accesses, [](Op *Use) { return threadsRound(*Use); });
  });
}

void fuseProducers(Function &F, Report &Log, bool OnDevice) {
  if (!holds(F.body(), [](const Op &O) {
        return O.Attrs.Owned || O.Attrs.Tensor || O.is(OpKind::Stride) ||
               O.is(OpKind::UsuallyOne) || O.is(OpKind::Free);
      }))
    return;
  do
    simplifyNests(F);
  while (dropFrees(F) || fixExtents(F) || hoistChecks(F) || settleHints(F) ||
         dropFills(F) || fuseOneProducer(F, Log, OnDevice) ||
         fuseOneFilter(F, Log));
  rotateBuffers(F);
  lowerTensors(F);
}

} // namespace cuke::passes
