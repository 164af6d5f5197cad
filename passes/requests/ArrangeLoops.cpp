#include "passes/requests/ArrangeLoops.h"

#include "passes/raise/Explain.h"
#include "passes/reorder/Permute.h"
#include "passes/reorder/Reorder.h"
#include "passes/requests/Legality.h"
#include "passes/requests/PerfectNest.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// \p Loops, where those that \p Asked names have taken each other's places.
Band orderOf(const Band &Loops, const Request &Asked) {
  Band Wanted = Loops;
  const NamedLoop *Next = Asked.Loops.begin();
  for (Op *&Place : Wanted)
    if (mentions(Asked, *Place)) {
      Place = *llvm::find_if(Loops,
                             [&](Op *Loop) { return isCalled(*Loop, *Next); });
      ++Next;
    }
  return Wanted;
}

/// A dependence is reversed if the first loop in which its ends differ goes
/// forward in the old order, and backward in the new.
std::optional<Obstacle> whyNotPermute(Nest &Analysis, const Band &Loops,
                                      const Band &Wanted) {
  if (const Op *Loop = findUnknownCount(Loops, Wanted))
    return boundsVary(Analysis.F, *Loop);
  for (const auto [Place, Raised] : llvm::enumerate(Wanted))
    for (const Op *Passed : llvm::drop_begin(Wanted, Place + 1))
      if (Passed->contains(Raised))
        if (auto Why = whyNotCross(Analysis, *Passed, *Raised,
                                   llvm::ArrayRef(Wanted).take_front(Place)))
          return Why;
  return whyOrderMatters(Analysis.F, *Loops.front());
}

/// Carries out the requests for one nest, on a guarded copy of it.
class Arranger {
public:
  Arranger(Function &F, Report &Log, Op &Root)
      : F(F), Log(Log), Root(Root), Trial(F, Root) {}
  void run(const Values &Temporaries);

private:
  Obstacle whyNotBegun() const;
  void hoistAheadOfGuard();
  void limitArraysBeside(llvm::ArrayRef<Op *> Earlier);
  std::optional<Obstacle> carryOut(const Request &Asked);
  std::optional<Obstacle> fuseLoops(const Request &Asked);
  std::optional<Obstacle> reorderLoops(Band Loops, const Request &Asked);

  Function &F;
  Report &Log;
  Op &Root;
  Rewrite Trial;
  bool Changed = false;
};

std::optional<Obstacle> Arranger::fuseLoops(const Request &Asked) {
  const auto Loops =
      collect(*Trial.Gate, [&](const Op &O) { return mentions(Asked, O); });
  Location Kept, Gone;
  for (size_t Next = 0; Next < Loops.size(); Next += 2) {
    Op &First = *Loops[Next], &Second = *Loops[(Next + 1) % Loops.size()];
    if (First.parent() != Second.parent() || First.Loc == Second.Loc)
      return std::nullopt; // `check-schedule` says so.
    Kept = First.Loc;
    Gone = Second.Loc;
    if (auto Why = fuseAsAsked(Trial, Log, First, Second))
      return Why;
    Changed = true;
  }
  if (Loops.empty())
    return std::nullopt;
  // Either name now means the one loop.
  for (Request &Other : F.Schedule)
    if (&Other > &Asked)
      for (NamedLoop &Name : Other.Loops)
        if (Name.Where == Gone)
          Name.Where = Kept;
  // What follows needs to see that both bodies use the same places.
  for (const auto Step : {reuseValues, removeDeadCode})
    Step(Scope{F, Trial.Gate->block(0)});
  Log.choices().followed(Asked);
  return std::nullopt;
}

std::optional<Obstacle> Arranger::reorderLoops(Band Loops,
                                               const Request &Asked) {
  if (llvm::count_if(Loops, [&](Op *Loop) { return mentions(Asked, *Loop); }) <
      std::ssize(Asked.Loops))
    return Obstacle{"two of its loops are fused into one", "name that once"};
  Band Wanted = orderOf(Loops, Asked);
  while (!Loops.empty() && Loops.back() == Wanted.back()) {
    Loops.pop_back();
    Wanted.pop_back();
  }
  while (!Loops.empty() && Loops.front() == Wanted.front()) {
    Loops.erase(Loops.begin());
    Wanted.erase(Wanted.begin());
  }
  if (Loops.empty())
    return std::nullopt;
  std::optional<Obstacle> Why = makePerfect(Trial, Loops);
  if (Why || !Trial.step([&](Nest &Analysis) {
        Why = whyNotPermute(Analysis, Loops, Wanted);
        return !Why;
      }))
    return Why;
  for (const Op *Loop : Loops)
    Log.reordered(*Loop, "moved by " + spellingOf(Asked));
  permute(F, Loops, Wanted);
  Changed = true;
  return std::nullopt;
}

/// The analysis takes for fixed only what comes before the guard, and needs
/// that of the lengths and sizes that an earlier request has computed.
void Arranger::hoistAheadOfGuard() {
  Op &Gate = *Trial.Gate;
  hoistInvariants(Scope{F, Gate.block(0)});
  for (Op &O : llvm::make_early_inc_range(Gate.block(0)))
    if (!O.is(OpKind::Load) && isSpeculatable(F, O) &&
        llvm::none_of(O.operands(),
                      [&](const Value *V) { return Gate.defines(V); }))
      O.moveBefore(&Gate);
}

/// An array that a request has added may be far larger than the user's data.
void Arranger::limitArraysBeside(llvm::ArrayRef<Op *> Earlier) {
  constexpr int64_t MaxAddedBytes = 256 << 20;
  for (Op *Array : collect(*Trial.Gate, OpKind::Alloca)) {
    if (Array->operands().empty() || llvm::is_contained(Earlier, Array))
      continue;
    hoistAheadOfGuard();
    Builder B(F, Trial.Gate);
    if (!Trial.Gate->defines(Array->operand(0)))
      Trial.require(B.le(Array->operand(0), B.i64(MaxAddedBytes)));
  }
}

std::optional<Obstacle> Arranger::carryOut(const Request &Asked) {
  hoistAheadOfGuard();
  if (Asked.What == RequestKind::Fuse)
    return fuseLoops(Asked);
  for (const NamedLoop &Name : Asked.Loops)
    if (!holds(*Trial.Gate, [&](const Op &O) { return isCalled(O, Name); }))
      return std::nullopt; // `check-schedule` says why.
  for (Op *Outermost : outermostLoops(Trial.Gate->block(0)))
    for (const Band &Loops : findBands(*Outermost, Asked)) {
      if (Loops.empty())
        return Obstacle{"its loops do not lie one within another", ""};
      const bool Reorders = Asked.What == RequestKind::Reorder;
      Changed |= !Reorders && !isPerfect(Loops);
      const auto Arrays = collect(*Trial.Gate, OpKind::Alloca);
      if (auto Why =
              Reorders ? reorderLoops(Loops, Asked) : makePerfect(Trial, Loops))
        return Why;
      limitArraysBeside(Arrays);
      if (Reorders)
        Log.choices().followed(Asked);
    }
  return std::nullopt;
}

Obstacle Arranger::whyNotBegun() const {
  if (!Trial.Gate)
    return unknownTripCount(nameOf(F, Root));
  if (const auto Fails = collect(*Trial.Gate, OpKind::Fail); !Fails.empty())
    return {"what follows a check within it may rely on that check",
            "make the check before the loop",
            {{Fails.front()->Loc, "the check is made"}}};
  return {"the loops may change their own bounds or arrays, or make a tensor "
          "that outlives them",
          "read bounds and pointers into local variables first"};
}

void Arranger::run(const Values &Temporaries) {
  const bool Begun =
      Trial.begin([&](Op &Copy) { renewTemporaries(F, Copy, Temporaries); });
  for (const Request &Asked : F.Schedule) {
    const auto Loops =
        collect(Root, [&](const Op &O) { return mentions(Asked, O); });
    if (Asked.What > RequestKind::Tile ||
        Loops.size() < (Asked.What == RequestKind::Fuse ? 2 : 1))
      continue;
    if (const auto Why = Begun ? carryOut(Asked) : whyNotBegun())
      return Log.choices().refused(Asked, *Why);
  }
  if (Changed)
    Trial.finish(Log.choices().ForDevice);
}

bool hasReshapingRequest(const Function &F, const Op &Loop) {
  return llvm::any_of(F.Schedule, [&](const Request &Asked) {
    return reshapesNest(Asked.What) && mentions(Asked, Loop);
  });
}

/// Adds the outermost loops of \p Body, or runs of them, that requests change.
void findWork(Function &F, Block &Body, std::vector<LoopRun> &Work) {
  const auto IsToFuse = [&](Op *Loop) {
    return requestOn(F, *Loop, RequestKind::Fuse);
  };
  llvm::SmallVector<Op *> Taken;
  for (const LoopRun &Run : findLoopRuns(F, Body))
    if (llvm::count_if(Run, IsToFuse) > 1) {
      // With its fill, a local vector may turn out to be needless.
      const auto *First = llvm::find_if(Run, IsToFuse);
      while (First != Run.begin() && isFill(*First[-1]))
        --First;
      Work.emplace_back(First,
                        llvm::find_if(llvm::reverse(Run), IsToFuse).base());
      Taken.append(Work.back());
    }
  for (Op *Loop : outermostLoops(Body)) {
    if (llvm::is_contained(Taken, Loop))
      continue;
    if (hasReshapingRequest(F, *Loop))
      Work.push_back({Loop});
    else
      for (Block &Inner : Loop->blocks())
        findWork(F, Inner, Work);
  }
}

} // namespace

void arrangeLoops(Function &F, Report &Log) {
  if (F.Schedule.empty())
    return;
  std::vector<LoopRun> Work;
  findWork(F, F.body(), Work);
  for (const LoopRun &Run : Work) {
    if (Run.size() == 1) {
      Arranger(F, Log, *Run.front()).run({});
      continue;
    }
    skipFills(F, Run);
    const Values Temporaries = temporariesOf(Run);
    const Stretch Whole(F, Run);
    Arranger(F, Log, Whole.loop()).run(Temporaries);
  }
  if (!Work.empty())
    simplify(F);
}

} // namespace cuke::passes
