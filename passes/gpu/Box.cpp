#include "passes/gpu/Box.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"

namespace cuke::passes {

bool Box::hasShapeOf(const Box &Other) const {
  return Base == Other.Base &&
         llvm::equal(Dimensions, Other.Dimensions,
                     [](const Dimension &A, const Dimension &B) {
                       return A.count() == B.count() && A.Stride == B.Stride;
                     });
}

bool haveSamePlace(const Op &A, const Op &B, Atoms &Table) {
  if (baseOf(addressOf(A)) != baseOf(addressOf(B)) ||
      accessedType(A).bytes() != accessedType(B).bytes())
    return false;
  IndexForms Forms(Table);
  const Polynomial Offset = Forms.offsetOf(addressOf(A));
  return Offset.isValid() && Offset == Forms.offsetOf(addressOf(B));
}

/// Whether \p O is sure to overwrite what \p Store does.
static bool alwaysStores(const Op &O, const Op &Store, Atoms &Table) {
  if (O.is(OpKind::Store))
    return !maskOf(O) && haveSamePlace(O, Store, Table);
  return O.is(OpKind::If) && llvm::all_of(O.blocks(), [&](const Block &Arm) {
           return llvm::any_of(Arm, [&](const Op &Inner) {
             return alwaysStores(Inner, Store, Table);
           });
         });
}

std::optional<Box> boxOf(Op &Access, const Op &Loop, Atoms &Table) {
  Op *At = &Access;
  while (Access.is(OpKind::Store) &&
         alwaysStores(*At->parentOp(), Access, Table))
    At = At->parentOp();
  const std::optional<EntryCondition> Runs = EntryCondition::of(*At, Loop);
  if (!Runs)
    return std::nullopt;

  Box Result{baseOf(addressOf(Access)),
             IndexForms(Table).offsetOf(addressOf(Access)),
             accessedType(Access).bytes(),
             {},
             *Runs,
             At};
  while (At != &Loop) {
    At = At->parentOp();
    if (!At->isCounted())
      continue;
    const Polynomial Index = Table.leaf(At->block().argument(0));
    const auto [Stride, Rest] = Result.Offset.divide(Index);
    if (!Stride.isValid() || Table.varies(Stride, Loop))
      return std::nullopt;
    if (Stride != 0)
      Result.Dimensions.push_back({At, Stride});
    Result.Offset = Rest;
  }
  if (!Result.Offset.isValid() || Table.varies(Result.Offset, Loop))
    return std::nullopt;
  return Result;
}

} // namespace cuke::passes
