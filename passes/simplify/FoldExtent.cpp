/// What the rules of broadcasting say about the extents of tensors.
#include "passes/simplify/Fold.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cuke::passes {
namespace {

using Extents = llvm::SmallPtrSet<const Value *, 8>;

/// Adds \p V, and all that was joined to make it.
void addJoined(const Value *V, Extents &Found) {
  if (const Op *Join = definedBy(V, OpKind::Join);
      Found.insert(V).second && Join)
    for (const Value *Part : Join->operands())
      addJoined(Part, Found);
}

/// Whether \p Part brings nothing new to a join with \p Whole.
bool isWithin(const Value *Part, const Value *Whole) {
  Extents Parts, Wholes;
  addJoined(Part, Parts);
  addJoined(Whole, Wholes);
  return llvm::all_of(Parts, [&](const Value *V) {
    return definedBy(V, OpKind::Join) || V->asInteger() == 1 ||
           Wholes.contains(V);
  });
}

} // namespace

Value *foldExtent(Function &F, Op &O) {
  Value *X = O.operand(0);
  if (O.is(OpKind::UsuallyOne)) {
    // Only what comes from outside, or from a broadcast, is in doubt.
    const Op *Source = X->definition();
    return Source && !Source->is(OpKind::Load) && !Source->is(OpKind::Cast)
               ? X
               : nullptr;
  }
  Value *Y = O.operand(1);
  if (O.is(OpKind::Join)) {
    // An extent other than 1 is the result's.
    if (isWithin(Y, X) || X->asInteger().value_or(1) != 1)
      return X;
    return isWithin(X, Y) || Y->asInteger().value_or(1) != 1 ? Y : nullptr;
  }
  if (X->asInteger())
    return F.integer(Scalar::I64, X->asInteger() != 1);
  return isWithin(Y, X) ? F.integer(Scalar::I64, 1) : nullptr;
}

} // namespace cuke::passes
