#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/methods/Method.h"
#include "passes/methods/Pyramid.h"
#include "passes/methods/Rounds.h"
#include "passes/raise/Reductions.h"
#include "passes/raise/Runs.h"
#include "llvm/ADT/DenseSet.h"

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

class Scan : public Method {
public:
  void prepare(Function &F, Op &Root) override;
  bool plan(Nest &Analysis, Op &Root) override;
  Values build(Code &C, Nest &Analysis, Op &Root) override;
  std::string describe() const override { return "a running total"; }

protected:
  bool findScanCombiners(Function &F, Op &Root);
  void storeTerms(Code &C, Op &Root, Int Index,
                  llvm::ArrayRef<Value *> Slots) const;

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

/// Code that computes with a running sum may count on how each step rounds.
bool isOnlyStored(const Value *Sum, llvm::ArrayRef<Op *> Update,
                  llvm::DenseSet<const Value *> &Seen) {
  if (!Seen.insert(Sum).second)
    return true;
  return llvm::all_of(Sum->users(), [&](const Op *User) {
    if (User->is(OpKind::Store))
      return true;
    if (User->is(OpKind::Yield)) {
      const Op &Owner = *User->parentOp();
      const auto *Own = llvm::find(User->operands(), Sum);
      return Owner.isLoop() ||
             isOnlyStored(Owner.result(Own - User->operands().begin()), Update,
                          Seen);
    }
    const bool Updates =
        llvm::is_contained({OpKind::Add, OpKind::Sub, OpKind::Select},
                           User->Kind) &&
        llvm::any_of(Update, [&](const Op *O) { return O->contains(User); });
    return (Updates || User->is(OpKind::Cast)) &&
           User->result()->type().isFloat() &&
           isOnlyStored(User->result(), Update, Seen);
  });
}

bool Scan::plan(Nest &Analysis, Op &Root) {
  const auto CanRestart = [&](const Value *Carried) {
    const unsigned Slot = Carried->index() - 1;
    const Type Ty = Carried->type();
    // A product that starts afresh may overflow where the whole did not.
    llvm::DenseSet<const Value *> Seen;
    return Ty.isInteger() ||
           ((Ty == Scalar::F32 || Ty == Scalar::F64) &&
            Combiners[Slot].How == Combiner::Add &&
            isOnlyStored(Carried, sliceOf(backEdge(Root).operand(Slot), Root),
                         Seen));
  };
  return Root.numResults() && loadsComeFirst(Root, backEdge(Root).operands()) &&
         findScanCombiners(Analysis.F, Root) &&
         llvm::all_of(carriedArguments(Root), CanRestart) &&
         areIndependent(Analysis, Root, Analysis.accessesIn(Root));
}

/// Stores what one iteration adds to each total.
void Scan::storeTerms(Code &C, Op &Root, Int Index,
                      llvm::ArrayRef<Value *> Slots) const {
  Rebuilder Copy(C, Root);
  Copy.Map.set(indexOf(Root), Index);
  for (auto [V, Merge] : llvm::zip(carriedArguments(Root), Combiners))
    Copy.Map.set(V, identityOf(C.B, Merge.How, V->type()));
  for (auto [Next, Slot] : llvm::zip(backEdge(Root).operands(), Slots))
    C.B.store(Copy(Next), Slot);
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
      Values Slots;
      for (size_t Slot = 0; Slot < Sums.size(); ++Slot)
        Slots.push_back(SumAt(Slot, Own.Place + At));
      storeTerms(C, Root, Own.First + At, Slots);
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

class DeviceScan : public Scan {
public:
  Values build(Code &C, Nest &Analysis, Op &Root) override;
};

Values DeviceScan::build(Code &C, Nest &, Op &Root) {
  const Int Count = C(Root.operand(0));
  const Values Carried = carriedArguments(Root);
  Values Terms;
  for (const Value *V : Carried)
    Terms.push_back(C.allocate(most(Count, 1) * V->type().bytes(), V->Name));
  C.B.abandonIf(Count <= 0);
  C.loop(Code::Raised, Count, [&](Int At) {
    Values Slots;
    for (auto [V, Array] : llvm::zip(Carried, Terms))
      Slots.push_back(C.element(Array, At, V->type()));
    storeTerms(C, Root, At, Slots);
  });
  std::vector<Pyramid> Totals;
  Values Results;
  for (auto [Merge, Start, Array] :
       llvm::zip(Combiners, initialValues(Root), Terms))
    Results.push_back(
        Totals.emplace_back(C, Merge.How, Start, Array, Count).total());
  C.loop(Code::Raised, Count, [&](Int At) {
    Rebuilder Copy(C, Root);
    Copy.Map.set(indexOf(Root), At);
    for (auto [V, Total] : llvm::zip(Carried, Totals))
      Copy.Map.set(V, Total.before(At));
    Copy.copyBody(Root.block());
  });
  return Results;
}

bool mayScan(Op &Loop) {
  return !containsLoop(Loop.block()) &&
         (Loop.numResults() || findCarriedLoad(Loop));
}

} // namespace

MethodPtr asScan(Function &, Op &Loop) {
  return mayScan(Loop) ? std::make_unique<Scan>() : nullptr;
}

MethodPtr asDeviceScan(Function &, Op &Loop) {
  return mayScan(Loop) ? std::make_unique<DeviceScan>() : nullptr;
}

} // namespace cuke::passes
