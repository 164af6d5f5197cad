#include "passes/analysis/Alias.h"
#include "passes/loops/Code.h"
#include "passes/simplify/Simplify.h"
#include "passes/tensor/FuseProducers.h"

namespace cuke::passes {
namespace {

Value *lowered(Builder B, const Op &O) {
  switch (O.Kind) {
  case OpKind::Join:
    return B.binary(
        OpKind::Max,
        B.select(B.eq(O.operand(0), B.i64(1)), O.operand(1), O.operand(0)),
        B.i64(0));
  case OpKind::Broadcast:
    return B.value(OpKind::UsuallyOne,
                   B.cast(B.eq(O.operand(0), O.operand(1)), Scalar::I64),
                   Scalar::I64);
  case OpKind::Stride: {
    Value *Product = B.i64(1);
    for (Value *Extent : O.operands().drop_front(O.Attrs.Integers[0] + 1))
      Product = B.mul(Product, Extent);
    return Product;
  }
  default:
    return O.is(OpKind::UsuallyOne) && O.Attrs.Cold ? O.operand(0) : nullptr;
  }
}

bool lowerScoped(Function &F) {
  const auto Scoped =
      collect(F.body(), [](const Op &O) { return O.Attrs.Scoped; });
  for (Op *Alloca : Scoped) {
    Code C(Builder(F, Alloca));
    Value *Plain = C.allocate(C(Alloca->operand(0)), Alloca->result()->Name);
    Plain->definition()->Attrs.Kept = Alloca->Attrs.Kept;
    Plain->definition()->Attrs.Tensor =
        !Plain->definition()->operands().empty();
    Alloca->replaceWith(Plain);
  }
  return !Scoped.empty();
}

/// Says how the elements that \p Load points to are used.
void noteUse(Op &Load) {
  llvm::SmallVector<Op *> Accesses;
  const bool AllKnown = findAccesses(Load.result(), Accesses);
  const bool OnlyReads = AllKnown && llvm::all_of(Accesses, [](const Op *O) {
                           return O->is(OpKind::Load);
                         });
  Load.Attrs.Role = !OnlyReads         ? Role::MayWrite
                    : Accesses.empty() ? Role::None
                                       : Role::Reads;
}

} // namespace

void lowerTensors(Function &F) {
  for (Op *O : collect(F.body(), [](const Op &) { return true; }))
    if (Value *Plain = lowered(Builder(F, O), *O))
      O->replaceWith(Plain);
  // Unrolling may show a few more to be scoped.
  do
    simplify(F);
  while (dropFrees(F) || lowerScoped(F));
  for (Op *Load : collect(F.body(), OpKind::Load))
    if (Load->Attrs.Tensor)
      noteUse(*Load);
}

} // namespace cuke::passes
