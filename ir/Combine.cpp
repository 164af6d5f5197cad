#include "ir/Combine.h"

#include "llvm/Support/ErrorHandling.h"

namespace cuke::ir {
namespace {

/// What a run of `reduce` starts from, where that is not the initial value.
std::optional<Datum> identityOf(Combiner::Kind How, Type Ty) {
  switch (How) {
  case Combiner::Add:
    return Ty.isFloat() ? Datum::floating(Ty, -0.0L) : Datum();
  case Combiner::Mul:
    return Ty.isFloat() ? Datum::floating(Ty, 1) : Datum::integer(Ty, 1);
  case Combiner::And:
    return Datum::integer(Ty, ~uint64_t{0});
  case Combiner::Or:
  case Combiner::Xor:
  case Combiner::Taken:
    return Datum();
  default:
    return std::nullopt;
  }
}

/// Merges two values, or for a key, says whether the later one wins.
bool laterRunWins(const Op &Reduce, unsigned Group, unsigned Lane,
                  const Tuple &Earlier, const Tuple &Later) {
  if (!laneOf(Later[Group], Lane).isTrue())
    return false;
  for (const auto [Index, Each] : llvm::enumerate(Reduce.Attrs.Combiners))
    if (Each.isKey() && Each.Group == Group)
      return combine(Each.How, Reduce.result(Index)->type().scalar(),
                     laneOf(Earlier[Index], Lane), laneOf(Later[Index], Lane))
          .isTrue();
  return true;
}

} // namespace

Datum combine(Combiner::Kind How, Type Ty, Datum Earlier, Datum Later) {
  if (Ty.isFloat() && (How == Combiner::Min || How == Combiner::Max))
    return evaluateMath(How == Combiner::Min ? MathFn::Fmin : MathFn::Fmax, Ty,
                        {Earlier, Later});
  auto Apply = [&](OpKind Kind, Datum A, Datum B) {
    return *evaluateBinary(Kind, Ty, A, B);
  };
  switch (How) {
  case Combiner::Add:
    return Apply(OpKind::Add, Earlier, Later);
  case Combiner::Mul:
    return Apply(OpKind::Mul, Earlier, Later);
  case Combiner::And:
    return Apply(OpKind::And, Earlier, Later);
  case Combiner::Or:
    return Apply(OpKind::Or, Earlier, Later);
  case Combiner::Xor:
    return Apply(OpKind::Xor, Earlier, Later);
  case Combiner::Min:
    return Apply(OpKind::Min, Earlier, Later);
  case Combiner::Max:
    return Apply(OpKind::Max, Earlier, Later);
  case Combiner::Less:
    return Apply(OpKind::Lt, Later, Earlier);
  case Combiner::LessEqual:
    return Apply(OpKind::Le, Later, Earlier);
  case Combiner::Greater:
    return Apply(OpKind::Lt, Earlier, Later);
  case Combiner::GreaterEqual:
    return Apply(OpKind::Le, Earlier, Later);
  default:
    llvm_unreachable("these follow their group's key");
  }
}

Tuple startOfRun(const Op &Reduce, Tuple Initial) {
  for (auto [Data, Each, Result] :
       llvm::zip_equal(Initial, Reduce.Attrs.Combiners, Reduce.results()))
    if (const std::optional<Datum> Identity =
            identityOf(Each.How, Result->type()))
      Data.assign(Data.size(), *Identity);
  return Initial;
}

Tuple mergeRuns(const Op &Reduce, const Tuple &Earlier, const Tuple &Later) {
  Tuple Merged = Earlier;
  for (const auto [Index, Each] : llvm::enumerate(Reduce.Attrs.Combiners)) {
    const Type Ty = Reduce.result(Index)->type();
    for (unsigned Lane = 0; Lane < Ty.Lanes; ++Lane) {
      Datum &Into = Merged[Index][Lane];
      if (!Each.isSelection())
        Into = combine(Each.How, Ty.scalar(), Into, Later[Index][Lane]);
      else if (laterRunWins(Reduce, Each.Group, Lane, Earlier, Later))
        Into = Later[Index][Lane];
    }
  }
  return Merged;
}

} // namespace cuke::ir
