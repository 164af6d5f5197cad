#include "passes/analysis/Alias.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Reductions.h"
#include "passes/reorder/Accumulation.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
#include "passes/requests/Legality.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {
namespace {

/// A larger body runs out of registers, and takes long to vectorize.
constexpr unsigned MaxFusedOps = 300;

bool shareAnArray(Op &First, Op &Second) {
  llvm::DenseSet<const Value *> Bases;
  for (const Op *Access : collect(First, isAccess))
    Bases.insert(baseOf(addressOf(*Access)));
  return llvm::any_of(collect(Second, isAccess), [&](const Op *Access) {
    return Bases.contains(baseOf(addressOf(*Access)));
  });
}

/// Whether \p Loop has work that would keep a loop it joined from vectors.
bool resistsVectors(const Function &F, Op &Loop) {
  return holds(Loop, [&](const Op &O) {
    return (O.is(OpKind::Math) && !isSpeculatable(F, O)) ||
           (O.numResults() && O.result()->type() == Scalar::LongDouble);
  });
}

/// Whether \p Product would lose its packed panels to the sums in \p Other.
bool spoilsContraction(Op &Other, Op &Product) {
  return holdsContraction(Product) && !holdsContraction(Other) &&
         llvm::any_of(collect(Other, OpKind::For),
                      [](const Op *Loop) { return Loop->numResults(); });
}

bool isWorthFusing(const Function &F, Op &First, Op &Second) {
  const auto NeedsResult = [&](const Value *Input) {
    return llvm::any_of(First.results(), [&](const Value *Result) {
      return dependsOn(Input, Result);
    });
  };
  return First.is(OpKind::For) && Second.is(OpKind::For) && !isFill(First) &&
         !isFill(Second) && First.operand(0) == Second.operand(0) &&
         countOps(First.block()) + countOps(Second.block()) <= MaxFusedOps &&
         shareAnArray(First, Second) && scheduleAllowsFusion(F, First) &&
         scheduleAllowsFusion(F, Second) &&
         resistsVectors(F, First) == resistsVectors(F, Second) &&
         llvm::none_of(inputsOf(Second), NeedsResult) &&
         !spoilsContraction(First, Second) &&
         !spoilsContraction(Second, First) &&
         // It has a better schedule on its own.
         findAccumulations(Second).empty();
}

Op *nextLoop(const Op &Loop) {
  Op *Next = Loop.next();
  while (Next && (!Next->isLoop() || isFill(*Next)))
    Next = Next->next();
  return Next;
}

/// What lies between two loops, in order.
struct Obstructions {
  /// These go ahead of both, and the others stay behind both.
  llvm::SmallVector<Op *> Ahead, Behind;
};

/// None if what must go ahead needs a result of \p First. Accesses that
/// \p Second has no use for go with it, unless \p AccessesStay.
std::optional<Obstructions> findObstructions(const Op &First, Op &Second,
                                             bool AccessesStay) {
  Obstructions Found;
  Values Needed = inputsOf(Second);
  const auto IsNeeded = [&](const Value *V) {
    return llvm::is_contained(Needed, V);
  };
  for (Op *O = Second.previous(); O != &First; O = O->previous()) {
    const bool IsWanted = llvm::any_of(O->results(), IsNeeded);
    if (!IsWanted && AccessesStay && isAccess(*O)) {
      Found.Behind.insert(Found.Behind.begin(), O);
    } else if (IsWanted || touchesMemory(*O) || hasSideEffects(*O)) {
      Found.Ahead.insert(Found.Ahead.begin(), O);
      Needed.append(inputsOf(*O));
    }
  }
  if (llvm::any_of(First.results(), IsNeeded))
    return AccessesStay ? std::nullopt : findObstructions(First, Second, true);
  return Found;
}

/// Whether \p Second may run each iteration just after the same one of \p
/// First.
std::optional<Obstacle> whyNotFuse(Nest &Analysis, Op &First, Op &Second,
                                   const Obstructions &Between) {
  const Op &Outer = *First.parentOp();
  llvm::SmallVector<Row> When;
  if (Outer.isCounted())
    When.push_back(together(Analysis, Outer));
  const AccessList Early = Analysis.accessesIn(First),
                   Late = Analysis.accessesIn(Second),
                   Ahead = accessesIn(Analysis, Between.Ahead),
                   Behind = accessesIn(Analysis, Between.Behind);
  for (const auto &[Moved, Passed] :
       {std::pair{&Ahead, &Early}, {&Ahead, &Behind}, {&Late, &Behind}})
    if (auto Why = whyNotOvertake(Analysis, *Moved, *Passed, Outer, When))
      return Why;
  When.push_back(
      behind(positionIn(Analysis, Second), positionIn(Analysis, First)));
  return whyNotOvertake(Analysis, Late, Early, Outer, When);
}

bool staysParallel(Nest &Analysis, Op &First, Op &Second) {
  const Op &Outer = *First.parentOp();
  return neverMeet(Analysis, Analysis.accessesIn(First),
                   Analysis.accessesIn(Second), Outer,
                   {together(Analysis, Outer),
                    behind(positionIn(Analysis, First),
                           positionIn(Analysis, Second))}) &&
         isParallel(Analysis, First) && isParallel(Analysis, Second);
}

/// Gives \p Loop \p Count iterations, of which the new ones do nothing.
void lengthen(Function &F, Op &Loop, Value *Count) {
  Op &Yield = backEdge(Loop);
  Builder B(F, &Loop.block().front());
  Op *If = B.ifElse(
      B.lt(indexOf(Loop), Loop.operand(0)),
      [&](Builder &) { return Values(Yield.operands()); },
      [&](Builder &) { return carriedArguments(Loop); });
  while (If->next() != &Yield)
    If->next()->moveBefore(&If->block(0).yield());
  for (Value *Result : If->results())
    Yield.setOperand(Result->index(), Result);
  Loop.setOperand(0, Count);
}

void absorb(Op &First, Op &Second) {
  indexOf(Second)->replaceAllUsesWith(indexOf(First));
  Op &Yield = backEdge(First);
  const unsigned Own = First.numResults();
  for (auto [Argument, Initial] :
       llvm::zip(carriedArguments(Second), initialValues(Second))) {
    Value *New = addCarried(First, Initial);
    New->Name = Argument->Name;
    Argument->replaceAllUsesWith(New);
  }
  while (!Second.block().onlyYields())
    Second.block().front().moveBefore(&Yield);
  for (auto [Slot, Next] : llvm::enumerate(backEdge(Second).operands()))
    Yield.setOperand(Own + Slot, Next);
  Second.replaceWith(llvm::ArrayRef<Value *>(First.results()).drop_front(Own));
}

class Fuser {
public:
  Fuser(Rewrite &Trial, Report &Log) : Trial(Trial), Log(Log) {}
  bool fuseWithin(Op &Outer);

private:
  bool fuseWithNext(Op &First);

  Rewrite &Trial;
  Report &Log;
};

bool Fuser::fuseWithNext(Op &First) {
  Op *Second = nextLoop(First);
  if (!Second || !isWorthFusing(Trial.F, First, *Second))
    return false;
  const auto Between = findObstructions(First, *Second, /*AccessesStay=*/false);
  if (!Between || !Trial.step([&](Nest &Analysis) {
        return !whyNotFuse(Analysis, First, *Second, *Between) &&
               staysParallel(Analysis, First, *Second);
      }))
    return false;
  for (Op *O : Between->Ahead)
    O->moveBefore(&First);
  Log.fused(*Second, First);
  Log.choices().chose(RequestKind::Fuse, {First.Loc, Second->Loc});
  absorb(First, *Second);
  return true;
}

bool Fuser::fuseWithin(Op &Outer) {
  bool Any = false;
  Op *Previous = nullptr;
  for (Op *Loop = &Outer.block().front(); Loop; Loop = nextLoop(*Loop)) {
    bool Grew = false;
    while (Loop->isLoop() && fuseWithNext(*Loop))
      Grew = true;
    // It may now share an array with the one before.
    if (Grew && Previous && Previous->isLoop() && nextLoop(*Previous) == Loop &&
        fuseWithNext(*Previous))
      Loop = Previous;
    if (Grew)
      fuseWithin(*Loop);
    Any |= Grew;
    Previous = Loop;
  }
  return Any;
}

} // namespace

void renewTemporaries(Function &F, Op &Copy,
                      llvm::ArrayRef<Value *> Temporaries) {
  for (Value *Old : Temporaries) {
    ValueMap Map;
    Value *New = Builder(F, &Copy).clone(*Old->definition(), Map)->result();
    for (Op *Access : collect(Copy, isAccess))
      if (baseOf(addressOf(*Access)) == Old)
        rebase(F, *Access, New);
  }
}

/// Why \p Second cannot start before \p First has ended.
static Obstacle resultIsNeeded(const Op &First, Op &Second) {
  for (const Value *Result : First.results())
    for (const Op *User : Result->users())
      if (Second.contains(User) || precedes(*User, Second)) {
        const Value *Variable = carriedArguments(First)[Result->index()];
        Obstacle Why{
            "the second loop needs the value that the first leaves in " +
                quoted(Variable->Name, "a variable"),
            "", endsOfCarried(First, Result->index())};
        Why.Ends.back().Where = User->Loc;
        return Why;
      }
  return {"the second loop needs a result of the first", ""};
}

std::optional<Obstacle> fuseAsAsked(Rewrite &Trial, Report &Log, Op &First,
                                    Op &Second) {
  Function &F = Trial.F;
  for (const Op *Loop : {&First, &Second})
    if (!Loop->is(OpKind::For))
      return unknownTripCount(nameOf(F, *Loop));
  const auto Between = findObstructions(First, Second, /*AccessesStay=*/false);
  if (!Between)
    return resultIsNeeded(First, Second);
  std::optional<Obstacle> Why;
  if (!Trial.step([&](Nest &Analysis) {
        Why = whyNotFuse(Analysis, First, Second, *Between);
        return !Why;
      }))
    return Why;
  for (Op *O : Between->Ahead)
    O->moveBefore(&First);
  if (First.operand(0) != Second.operand(0)) {
    Value *Count = Builder(F, &First).binary(OpKind::Max, First.operand(0),
                                             Second.operand(0));
    lengthen(F, First, Count);
    lengthen(F, Second, Count);
  }
  Log.fused(Second, First);
  absorb(First, Second);
  return std::nullopt;
}

Block *fuse(const Reordering &Task, const LoopRun &Run) {
  if (llvm::none_of(llvm::drop_end(Run), [&](Op *Loop) {
        Op *Next = nextLoop(*Loop);
        return Next && isWorthFusing(Task.F, *Loop, *Next);
      }))
    return nullptr;
  const Values Temporaries = temporariesOf(Run);
  const auto Renew = [&](Op &Copy) {
    renewTemporaries(Task.F, Copy, Temporaries);
  };
  const Stretch Whole(Task.F, Run);
  Rewrite Trial(Task.F, Whole.loop());
  if (!Trial.begin(Renew) || !Fuser(Trial, Task.Log).fuseWithin(*Trial.Root))
    return nullptr;
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
