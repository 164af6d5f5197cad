#include "passes/analysis/Alias.h"
#include "passes/loops/Dependences.h"
#include "passes/reorder/Accumulation.h"
#include "passes/reorder/Reorder.h"
#include "passes/reorder/Rewrite.h"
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
  return !collect(Loop, [&](const Op &O) {
            return (O.is(OpKind::Math) && !isSpeculatable(F, O)) ||
                   (O.numResults() && O.result()->type() == Scalar::LongDouble);
          }).empty();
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
         shareAnArray(First, Second) &&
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

bool mayFuse(Nest &Analysis, Op &First, Op &Second,
             const Obstructions &Between) {
  const Op &Outer = *First.parentOp();
  const Row Same = together(Analysis, Outer);
  const Polynomial I = positionIn(Analysis, First),
                   J = positionIn(Analysis, Second);
  const auto AccessesIn = [&](llvm::ArrayRef<Op *> Ops) {
    AccessList All;
    for (const Op *O : Ops)
      All.append(Analysis.accessesIn(*O));
    return All;
  };
  const AccessList Early = AccessesIn(&First), Late = AccessesIn(&Second),
                   Ahead = AccessesIn(Between.Ahead),
                   Behind = AccessesIn(Between.Behind);
  return neverMeet(Analysis, Early, Ahead, Outer, Same) &&
         neverMeet(Analysis, Behind, Ahead, Outer, Same) &&
         neverMeet(Analysis, Behind, Late, Outer, Same) &&
         neverMeet(Analysis, Early, Late, Outer, {Same, ahead(I, J)}) &&
         neverMeet(Analysis, Early, Late, Outer, {Same, behind(I, J)}) &&
         isParallel(Analysis, First) && isParallel(Analysis, Second);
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
        return mayFuse(Analysis, First, *Second, *Between);
      }))
    return false;
  for (Op *O : Between->Ahead)
    O->moveBefore(&First);
  Log.fused(*Second, First);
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

Block *fuse(const Reordering &Task, const LoopRun &Run) {
  if (llvm::none_of(llvm::drop_end(Run), [&](Op *Loop) {
        Op *Next = nextLoop(*Loop);
        return Next && isWorthFusing(Task.F, *Loop, *Next);
      }))
    return nullptr;
  const Values Temporaries = temporariesOf(Run);
  // Arrays of the copy's own can go, although the original still needs its.
  const auto Renew = [&](Op &Copy) {
    for (Value *Old : Temporaries) {
      ValueMap Map;
      Value *New =
          Builder(Task.F, &Copy).clone(*Old->definition(), Map)->result();
      for (Op *Access : collect(Copy, isAccess))
        if (baseOf(addressOf(*Access)) == Old)
          rebase(Task.F, *Access, New);
    }
  };
  const Stretch Whole(Task.F, Run);
  Rewrite Trial(Task.F, Whole.loop());
  if (!Trial.begin(Renew) || !Fuser(Trial, Task.Log).fuseWithin(*Trial.Root))
    return nullptr;
  return &Trial.finish(Task.OnDevice);
}

} // namespace cuke::passes
