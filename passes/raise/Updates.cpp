#include "passes/raise/Updates.h"

#include "passes/analysis/Alias.h"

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
  // GPUs have no narrower atomics.
  if (!New->type().isInteger() || New->type().bits() < 32 || !Arithmetic ||
      New->users().size() != 1)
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

/// Empty unless \p Accesses, all through one base, are updates of one kind.
static std::vector<Update> asUpdates(const Function &F,
                                     llvm::ArrayRef<Access *> Accesses) {
  std::vector<Update> Updates;
  for (const Access *Of : Accesses)
    if (Of->writes())
      if (const std::optional<Update> Pair = asUpdate(F, *Of->Source))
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
    const std::vector<Update> Updates = asUpdates(Analysis.F, Accesses);
    for (Access *Of : Accesses)
      Of->Commutes = !Updates.empty();
    llvm::append_range(All, Updates);
  }
  return All;
}

void makeAtomic(Function &F, const Update &Pair) {
  const Op &Arithmetic = *Pair.Store->operand(0)->definition();
  Value *Amount =
      Arithmetic.operand(Arithmetic.operand(0) == Pair.Load->result());
  if (Arithmetic.is(OpKind::Sub)) {
    Builder B(F, Pair.Store);
    const Type Ty = Amount->type(), Wrapping = Ty.asUnsigned();
    Amount =
        B.cast(B.sub(B.constant(Wrapping, 0), B.cast(Amount, Wrapping)), Ty);
  }
  Pair.Store->Kind = OpKind::Update;
  Pair.Store->Attrs.Combiners = {{Pair.How}};
  Pair.Store->setOperand(0, Amount);
}

} // namespace cuke::passes
