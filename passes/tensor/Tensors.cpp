#include "passes/tensor/Tensors.h"

#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

void simplifyNests(Function &F) {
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
  return (Outer->isCounted() && collect(*Outer, OpKind::Free).empty() &&
          !collect(*Outer, StoresByIndex).empty()) ||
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
  if (collect(F.body(), [](const Op &O) {
        return O.Attrs.Owned || O.Attrs.Tensor || O.is(OpKind::Stride) ||
               O.is(OpKind::UsuallyOne) || O.is(OpKind::Free);
      }).empty())
    return;
  do
    simplifyNests(F);
  while (dropFrees(F) || fixExtents(F) || hoistChecks(F) || settleRequests(F) ||
         dropFills(F) || fuseOneProducer(F, Log, OnDevice) ||
         fuseOneFilter(F, Log));
  rotateBuffers(F);
  lowerTensors(F);
}

} // namespace cuke::passes
