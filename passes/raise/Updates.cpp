#include "passes/raise/Updates.h"

#include "passes/analysis/Alias.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuke::passes {

static std::optional<Combiner::Kind> combinerFor(const Op &Arithmetic) {
  switch (Arithmetic.Kind) {
  case OpKind::Add:
  case OpKind::Sub:
    return Combiner::Add;
  case OpKind::And:
    return Combiner::And;
  case OpKind::Or:
    return Combiner::Or;
  case OpKind::Xor:
    return Combiner::Xor;
  case OpKind::Min:
    return Combiner::Min;
  case OpKind::Max:
    return Combiner::Max;
  default:
    return std::nullopt;
  }
}

/// Whether \p Load reads what \p Store replaces, for its sake alone.
static bool readsOldValue(const Function &F, const Op *Load, const Op &Store) {
  if (!Load || Load->parent() != Store.parent() ||
      Load->result()->users().size() != 1 ||
      splitFixedOffset(addressOf(*Load)) != splitFixedOffset(addressOf(Store)))
    return false;
  for (Op *Between = Load->next(); Between != &Store; Between = Between->next())
    for (const Op *Other : collect(*Between, OpKind::Store))
      if (baseOf(addressOf(*Other)) == baseOf(addressOf(Store)) &&
          mayAlias(F, *Other, Store))
        return false;
  return true;
}

static std::optional<Update> asUpdate(const Function &F, Op &Store) {
  const Value *New = Store.operand(0);
  const Op *Arithmetic = New->definition();
  const Type Ty = New->type();
  const bool MayRegroup =
      Ty.isInteger() || (!F.Strict && (Ty == Scalar::F32 || Ty == Scalar::F64));
  if (!MayRegroup || !Arithmetic || New->users().size() != 1)
    return std::nullopt;
  const std::optional<Combiner::Kind> How = combinerFor(*Arithmetic);
  if (!How)
    return std::nullopt;
  for (const Value *Old :
       Arithmetic->operands().drop_back(Arithmetic->is(OpKind::Sub)))
    if (Op *Load = definedBy(Old, OpKind::Load); readsOldValue(F, Load, Store))
      return Update{Load, &Store, *How};
  return std::nullopt;
}

std::vector<Update> asUpdates(const Function &F,
                              llvm::ArrayRef<Op *> Accesses) {
  std::vector<Update> Updates;
  for (Op *Access : Accesses)
    if (Access->is(OpKind::Store))
      if (const std::optional<Update> Pair = asUpdate(F, *Access))
        Updates.push_back(*Pair);
  const auto IsLikeFirst = [&](const Update &Pair) {
    return Pair.How == Updates[0].How &&
           accessedType(*Pair.Store) == accessedType(*Updates[0].Store);
  };
  if (2 * Updates.size() != Accesses.size() ||
      !llvm::all_of(Updates, IsLikeFirst))
    Updates.clear();
  return Updates;
}

std::vector<Update> findUpdates(Nest &Analysis) {
  llvm::MapVector<Value *, llvm::SmallVector<Access *>> ByBase;
  for (Access &Of : Analysis.Accesses)
    if (!Analysis.Scope.defines(Of.At.Base))
      ByBase[Of.At.Base].push_back(&Of);

  std::vector<Update> All;
  for (const auto &[Base, Accesses] : ByBase) {
    if (llvm::none_of(Accesses, [&](const Access *Of) {
          return Analysis.isIndirect(*Of);
        }))
      continue;
    // Atomics on floats would round differently from run to run, and GPUs have
    // no narrow ones.
    const Type Ty = accessedType(*Accesses.front()->Source);
    if (!Ty.isInteger() || Ty.bits() < 32)
      continue;
    const std::vector<Update> Updates = asUpdates(
        Analysis.F,
        llvm::map_to_vector(Accesses, [](Access *Of) { return Of->Source; }));
    for (Access *Of : Accesses)
      Of->Commutes = !Updates.empty();
    llvm::append_range(All, Updates);
  }
  return All;
}

Value *amountOf(Function &F, const Update &Pair) {
  const Op &Arithmetic = *Pair.Store->operand(0)->definition();
  Value *Amount =
      Arithmetic.operand(Arithmetic.operand(0) == Pair.Load->result());
  if (!Arithmetic.is(OpKind::Sub))
    return Amount;
  Builder B(F, Pair.Store);
  const Type Ty = Amount->type();
  if (Ty.isFloat())
    return B.value(OpKind::Neg, Amount, Ty);
  const Type Wrapping = Ty.asUnsigned();
  return B.cast(B.sub(B.constant(Wrapping, 0), B.cast(Amount, Wrapping)), Ty);
}

void makeAtomic(Function &F, const Update &Pair) {
  Value *Amount = amountOf(F, Pair);
  Pair.Store->Kind = OpKind::Update;
  Pair.Store->Attrs.Combiners = {{Pair.How}};
  Pair.Store->setOperand(0, Amount);
}

} // namespace cuke::passes
