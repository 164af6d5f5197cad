#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/raise/Reductions.h"
#include "passes/raise/Runs.h"
#include "passes/schedule/Rounds.h"
#include "passes/schedule/Schedule.h"

namespace cuke::passes {
namespace {

/// A load of what the loop's last store left in the iteration before.
std::optional<std::pair<Op *, Op *>> findCarriedLoad(Op &Loop) {
  const llvm::SmallVector<Op *> Stores = collect(Loop, OpKind::Store);
  if (Stores.empty() || !Loop.isCounted())
    return std::nullopt;
  Op &Store = *Stores.back();
  Atoms Table;
  const std::optional<Polynomial> Stride = strideOf(Table, Store, Loop);
  if (Store.parentOp() != &Loop || maskOf(Store) || !Stride || *Stride == 0)
    return std::nullopt;
  IndexForms Forms(Table);
  for (Op *Load : sliceOf(Store.operand(0), Loop))
    if (Load->is(OpKind::Load) && !maskOf(*Load) &&
        precedes(*Load, *Stores.front()) &&
        accessedType(*Load) == accessedType(Store) &&
        baseOf(addressOf(*Load)) == baseOf(addressOf(Store)) &&
        Forms.offsetOf(addressOf(*Load)) + *Stride ==
            Forms.offsetOf(addressOf(Store)) &&
        isArithmetic(addressOf(*Load), Loop))
      return std::pair(Load, &Store);
  return std::nullopt;
}

class Scan : public Schedule {
public:
  void prepare(Function &F, Op &Root) override;
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override { return "a running total"; }

private:
  bool findScanCombiners(Function &F, Op &Root);

  llvm::SmallVector<Combiner> Combiners;
};

void Scan::prepare(Function &F, Op &Root) {
  const auto Found = findCarriedLoad(Root);
  if (!Found || llvm::any_of(carriedArguments(Root), [&](const Value *V) {
        return dependsOn(addressOf(*Found->first), V);
      }))
    return;
  const auto [Load, Store] = *Found;
  Code C(Builder(F, &Root));
  Rebuilder AtStart(C, Root);
  AtStart.Map.set(indexOf(Root), C(0));
  Value *Runs = 0 < C(Root.operand(0));
  Op *First = AtStart.copy(*Load);
  First->addOperand(Runs);
  Load->replaceWith(addCarried(Root, First->result()));
  backEdge(Root).setOperand(Root.numResults() - 1, Store->operand(0));
}

/// Those of a loop that does nothing but compute the carried values.
bool Scan::findScanCombiners(Function &F, Op &Root) {
  Code C(Builder(F, &Root));
  const auto Body = [&](Int Index, llvm::ArrayRef<Value *> Carried) {
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), Index);
    Copy.Map.set(carriedArguments(Root), Carried);
    Values Next;
    for (Value *V : backEdge(Root).operands())
      Next.push_back(Copy(V));
    return Next;
  };
  Op *Bare =
      C.loop(Code::Serial, C(Root.operand(0)), initialValues(Root), Body);
  const bool Found = !findCombiners(F, *Bare);
  Combiners.assign(Bare->Attrs.Combiners.begin(), Bare->Attrs.Combiners.end());
  Bare->erase();
  return Found && llvm::none_of(Combiners, std::mem_fn(&Combiner::isSelection));
}

bool Scan::plan(Nest &Analysis, Op &Root) {
  // A product that starts afresh may overflow or vanish where the whole did
  // not.
  const auto CanRestart = [&](const Value *Carried) {
    const Type Ty = Carried->type();
    return (Ty.isInteger() || Ty == Scalar::F32 || Ty == Scalar::F64) &&
           !(Ty.isFloat() &&
             Combiners[Carried->index() - 1].How != Combiner::Add);
  };
  return Root.numResults() && loadsComeFirst(Root, backEdge(Root).operands()) &&
         findScanCombiners(Analysis.F, Root) &&
         llvm::all_of(carriedArguments(Root), CanRestart) &&
         areIndependent(Analysis, Root, Analysis.accessesIn(Root));
}

Values Scan::build(Code &C, Nest &, Op &Root) {
  const Values Carried = carriedArguments(Root);
  const Values Next(backEdge(Root).operands());
  Rounds Plan(C, Root);
  Values Sums, Nothing;
  for (auto [V, Merge] : llvm::zip(Carried, Combiners)) {
    Sums.push_back(Plan.allocate(V->type(), V->Name));
    Nothing.push_back(identityOf(C.B, Merge.How, V->type()));
  }
  const auto SumAt = [&](size_t Slot, Int Place) {
    return C.element(Sums[Slot], Place, Carried[Slot]->type());
  };

  const auto ScanAlone = [&](const Rounds::Chunk &Own) {
    C.loop(Code::Independent, Own.Count, [&](Int At) {
      Rebuilder Copy(C, Root);
      Copy.Map.set(indexOf(Root), Own.First + At);
      Copy.Map.set(Carried, Nothing);
      for (auto [Slot, V] : llvm::enumerate(Next)) {
        Value *Term = Copy(V);
        C.B.store(Term, SumAt(Slot, Own.Place + At));
      }
    });
    Values Totals;
    for (auto [Slot, V] : llvm::enumerate(Nothing)) {
      C.B.create(OpKind::Scan, {Own.Count, V, SumAt(Slot, Own.Place)})
          ->Attrs.Combiners = {Combiners[Slot]};
      Totals.push_back(
          C.B.load(V->type(), SumAt(Slot, Own.Place + Own.Count - 1)));
    }
    return Totals;
  };
  const auto Finish = [&](const Rounds::Chunk &Own,
                          llvm::ArrayRef<Value *> Before,
                          llvm::ArrayRef<Value *>) {
    C.loop(Code::Independent, Own.Count, [&](Int At) {
      Rebuilder Copy(C, Root);
      Copy.Map.set(indexOf(Root), Own.First + At);
      for (auto [Slot, Start] : llvm::enumerate(Before)) {
        const Type Ty = Start->type();
        const Combiner::Kind How = Combiners[Slot].How;
        Value *Later = 0 < At;
        Value *Previous = C.B.load(Ty, SumAt(Slot, Own.Place + At - 1), Later);
        Previous = mergeNumbers(C.B, How, Start, Previous);
        Copy.Map.set(Carried[Slot], C.B.select(Later, Previous, Start));
        Value *Current = C.B.load(Ty, SumAt(Slot, Own.Place + At));
        if (Next[Slot]->definition() &&
            Next[Slot]->definition()->numResults() == 1)
          Copy.Map.set(Next[Slot], mergeNumbers(C.B, How, Start, Current));
      }
      Copy.copyBody(Root.block());
    });
  };
  return Plan.build(Combiners, initialValues(Root), ScanAlone, Finish);
}

} // namespace

SchedulePtr asScan(Function &, Op &Loop) {
  return !containsLoop(Loop.block()) &&
                 (Loop.numResults() || findCarriedLoad(Loop))
             ? std::make_unique<Scan>()
             : nullptr;
}

} // namespace cuke::passes
