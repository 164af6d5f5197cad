#include "passes/raise/Runs.h"

#include "passes/analysis/Interval.h"

namespace cuke::passes {
namespace {

/// Whether the selection whose Taken is at \p Group comes from \p Later.
Value *laterWins(Builder &B, llvm::ArrayRef<Combiner> Combiners, unsigned Group,
                 llvm::ArrayRef<Value *> Earlier,
                 llvm::ArrayRef<Value *> Later) {
  const auto *Key = llvm::find_if(Combiners, [&](const Combiner &Merge) {
    return Merge.isKey() && Merge.Group == Group;
  });
  const bool Ordered = Later[Group]->type().isBool();
  Value *ComesLast =
      Ordered ? Later[Group] : B.lt(Earlier[Group], Later[Group]);
  if (Key == Combiners.end())
    return ComesLast;

  Value *Old = Earlier[Key - Combiners.begin()];
  Value *New = Later[Key - Combiners.begin()];
  const bool Least = Key->How <= Combiner::LessEqual;
  const bool LastOfTies =
      Key->How == Combiner::LessEqual || Key->How == Combiner::GreaterEqual;
  Value *Better = Least ? B.lt(New, Old) : B.lt(Old, New);
  // A run that replaced nothing still has the starting key, which is no better.
  if (Ordered && !LastOfTies)
    return Better;
  Value *WinsTie = LastOfTies ? ComesLast : B.lt(Later[Group], Earlier[Group]);
  return B.either(Better, B.both(WinsTie, B.eq(Old, New)));
}

} // namespace

Value *mergeNumbers(Builder &B, Combiner::Kind How, Value *X, Value *Y) {
  static constexpr OpKind Operators[] = {OpKind::Add, OpKind::Mul, OpKind::And,
                                         OpKind::Or,  OpKind::Xor, OpKind::Min,
                                         OpKind::Max};
  const Type Ty = X->type();
  if (Ty.isFloat() && How >= Combiner::Min)
    return buildFloatExtremum(B, How == Combiner::Min, X, Y);
  // A partial sum may overflow where no running sum did.
  const Type Safe =
      Ty.isInteger() && How <= Combiner::Mul ? Ty.asUnsigned() : Ty;
  Value *Left = B.cast(X, Safe);
  return B.cast(B.binary(Operators[How], Left, B.cast(Y, Safe)), Ty);
}

Value *identityOf(Builder &B, Combiner::Kind How, Type Ty) {
  switch (How) {
  case Combiner::Add: // Only -0 leaves every float as it is.
    return Ty.isFloat() ? B.function().floating(Ty, -0.0) : B.constant(Ty, 0);
  case Combiner::Mul:
    return B.constant(Ty, 1);
  case Combiner::And:
    return B.constant(Ty, -1);
  case Combiner::Min:
    return B.constant(Ty, static_cast<int64_t>(Interval::of(Ty).High));
  case Combiner::Max:
    return B.constant(Ty, static_cast<int64_t>(Interval::of(Ty).Low));
  default:
    return B.constant(Ty, 0);
  }
}

Value *buildFloatExtremum(Builder &B, bool Minimum, Value *X, Value *Y) {
  Value *Beats = Minimum ? B.lt(Y, X) : B.lt(X, Y);
  return B.select(B.either(Beats, B.binary(OpKind::Ne, X, X)), Y, X);
}

Values startOfRun(Builder &B, const Op &Loop) {
  Values Start;
  for (auto [Merge, Initial] :
       llvm::zip(Loop.Attrs.Combiners, initialValues(Loop)))
    Start.push_back(Merge.How <= Combiner::Xor || Merge.How == Combiner::Taken
                        ? identityOf(B, Merge.How, Initial->type())
                        : Initial);
  return Start;
}

Op *buildRun(Builder &B, const Op &Loop, Value *First, Value *Count,
             llvm::ArrayRef<Value *> Start) {
  Op *Run = B.forLoop(
      Count, Start,
      [&](Builder &Inner, Value *Index, llvm::ArrayRef<Value *> Carried) {
        ValueMap Map;
        Map.set(Loop.block().argument(0), Inner.add(First, Index));
        Map.set(carriedArguments(Loop), Carried);
        for (auto [New, Old] : llvm::zip(Carried, carriedArguments(Loop)))
          New->Name = Old->Name;
        return Inner.cloneBody(Loop.block(), Map);
      });
  Run->Kind = Loop.Kind;
  Run->Attrs = Loop.Attrs;
  Run->Loc = Loop.Loc;
  return Run;
}

Values mergeRuns(Builder &B, llvm::ArrayRef<Combiner> Combiners,
                 llvm::ArrayRef<Value *> Earlier,
                 llvm::ArrayRef<Value *> Later) {
  Values Merged;
  for (auto [Merge, Old, New] : llvm::zip_equal(Combiners, Earlier, Later)) {
    if (!Merge.isSelection())
      Merged.push_back(mergeNumbers(B, Merge.How, Old, New));
    else if (Merge.How == Combiner::Taken && Old->type().isBool())
      Merged.push_back(B.either(Old, New));
    else
      Merged.push_back(B.select(
          laterWins(B, Combiners, Merge.Group, Earlier, Later), New, Old));
  }
  return Merged;
}

} // namespace cuke::passes
