#include "passes/raise/RaiseLoops.h"

#include "passes/analysis/Alias.h"
#include "passes/methods/Method.h"
#include "passes/raise/Attempt.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Indices.h"
#include "passes/reorder/Reorder.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// How many operations a function's optional tries may copy and analyse, all
/// told. Past this, loops are still raised, but as they are written.
constexpr int64_t OptionalWork = 30'000;
/// Analysis takes time with the square of a nest's accesses.
constexpr size_t MaxReorderedAccesses = 400, MaxLoopsInRun = 32;

bool launches(Op &Loop) { return holds(Loop, OpKind::Threads); }

/// Decides what to try on each loop, from the outside in.
class Raiser {
public:
  Raiser(Function &F, Report &Log, Offload ToDevice, int64_t Budget)
      : F(F), Log(Log), ToDevice(ToDevice), Task{F, Log, bool(ToDevice)},
        Budget(Budget) {}
  void optimize(Block &Body);

private:
  bool affords(llvm::ArrayRef<Op *> Loops);
  /// The requests that a GPU follows fit all its methods.
  bool allows(Op &Loop, RequestKind Change) {
    return ToDevice || scheduleAllows(F, Log, Loop, Change);
  }
  std::optional<Obstacle> whyLeftToInnerLoops(Op &Loop) const;
  void fuseRuns(Block &Body);
  bool band(const LoopRun &Run);
  void bandRuns(Block &Body);
  void raiseEach(Block &Body);
  void raise(Op &Loop);
  bool reorder(Op &Loop, Block *(*Change)(const Reordering &, Op &));
  bool reorderAhead(Op &Loop);
  bool tryMethods(Op &Loop);
  void refuseIfAsked(const Op &Loop, RequestKind Change);

  Function &F;
  Report &Log;
  Offload ToDevice;
  Reordering Task;
  int64_t Budget;
};

bool Raiser::affords(llvm::ArrayRef<Op *> Loops) {
  size_t Accesses = 0;
  for (Op *Loop : Loops) {
    if (launches(*Loop))
      return false;
    Accesses += collect(*Loop, isAccess).size();
  }
  if (Budget <= 0 || Accesses > MaxReorderedAccesses)
    return false;
  for (Op *Loop : Loops)
    Budget -= countOps(Loop->block());
  return true;
}

void Raiser::refuseIfAsked(const Op &Loop, RequestKind Change) {
  if (const Request *Asked = requestOn(F, Loop, Change))
    Log.choices().refused(*Asked, tooManyAccesses());
}

/// The runs of \p Body, with the long ones in pieces.
std::vector<LoopRun> shortRunsIn(Function &F, Block &Body) {
  std::vector<LoopRun> Pieces;
  for (const LoopRun &Run : findLoopRuns(F, Body))
    for (size_t First = 0; First + 1 < Run.size(); First += MaxLoopsInRun)
      Pieces.emplace_back(
          llvm::ArrayRef(Run).drop_front(First).take_front(MaxLoopsInRun));
  return Pieces;
}

void Raiser::fuseRuns(Block &Body) {
  bool Changed = false;
  for (const LoopRun &Run : shortRunsIn(F, Body))
    if (affords(Run)) {
      Changed |= skipFills(F, Run);
      Changed |= fuse(Task, Run) != nullptr;
    }
  if (Changed)
    simplify(Scope{F, Body});
}

bool Raiser::band(const LoopRun &Run) {
  if (llvm::any_of(Run, [](Op *Loop) { return launches(*Loop); }))
    return false;
  const MethodPtr Plan = asBands(Run, Log);
  if (!Plan || !affords(Run) ||
      !scheduleAllows(F, Log, *Run.back(), RequestKind::Bands) ||
      !llvm::all_of(llvm::drop_end(Run),
                    [&](Op *Loop) { return scheduleAllowsFusion(F, *Loop); }))
    return false;
  const Location Consumer = Run.back()->Loc;
  const Stretch Whole(F, Run);
  if (Attempt(F, Whole.loop(), Log, nullptr, Plan.get()).run())
    return false;
  Log.choices().chose(RequestKind::Bands, Consumer);
  return true;
}

void Raiser::bandRuns(Block &Body) {
  const auto FillsLocals = [](const Op &Loop) {
    return !holds(Loop, [&](const Op &O) {
      if (!O.is(OpKind::Store))
        return false;
      const Value *Base = baseOf(addressOf(O));
      return !definedBy(Base, OpKind::Alloca) && !Loop.defines(Base);
    });
  };
  for (const LoopRun &Run : shortRunsIn(F, Body))
    for (size_t First = 0; First < Run.size() && Budget > 0; ++First)
      for (size_t Last = First + 1;
           Last < Run.size() && FillsLocals(*Run[Last - 1]); ++Last)
        if (band(LoopRun(&Run[First], &Run[Last] + 1))) {
          First = Last;
          break;
        }
}

bool Raiser::reorder(Op &Loop, Block *(*Change)(const Reordering &, Op &)) {
  Block *New = affords(&Loop) ? Change(Task, Loop) : nullptr;
  if (!New)
    return false;
  simplify(Scope{F, *New});
  raiseEach(*New);
  return true;
}

bool Raiser::tryMethods(Op &Loop) {
  struct Known {
    RequestKind Name;
    MethodPtr (*Recognise)(Function &, Op &);
  };
  // Strips come before a scatter, since they keep every rounding.
  static constexpr Known ForCpu[] = {{RequestKind::Filter, asCompaction},
                                     {RequestKind::Scan, asScan},
                                     {RequestKind::TimeTile, asTimeTiles},
                                     {RequestKind::Scatter, asScatter},
                                     {RequestKind::Pivot, asPivots},
                                     {RequestKind::Wavefront, asWavefront}};
  static constexpr Known ForDevice[] = {
      {RequestKind::Filter, asDeviceCompaction},
      {RequestKind::Scan, asDeviceScan},
      {RequestKind::Scatter, asSortedScatter}};
  const Location Place = Loop.Loc;
  for (const auto &[Name, Recognise] :
       ToDevice ? llvm::ArrayRef(ForDevice) : llvm::ArrayRef(ForCpu)) {
    const MethodPtr Plan = Recognise(F, Loop);
    if (!Plan || !allows(Loop, Name))
      continue;
    if (!affords(&Loop)) {
      refuseIfAsked(Loop, Name);
      continue;
    }
    Attempt Try(F, Loop, Log, ToDevice, Plan.get());
    if (Try.run())
      continue;
    Log.choices().chose(Name, Place);
    // Its loops have had their line in the report.
    if (Try.FallBack && !Try.FallBack->Attrs.Cold) {
      Report Unread(F);
      Raiser(F, Unread, nullptr, 0).raiseEach(Try.FallBack->block());
    }
    return true;
  }
  return false;
}

std::optional<Obstacle> Raiser::whyLeftToInnerLoops(Op &Loop) const {
  if (launches(Loop))
    return Obstacle{"it launches threads", ""};
  const Request *Inner = requestWithin(F, Loop, [](RequestKind Kind) {
    return isMethod(Kind) && Kind != RequestKind::TileColumns;
  });
  if (Inner && !isMentioned(F, Loop))
    return Obstacle{"the schedule leaves the threads to " + spellingOf(*Inner),
                    ""};
  return std::nullopt;
}

/// What is done even to a loop that could be raised as it is.
bool Raiser::reorderAhead(Op &Loop) {
  if (requestOn(F, Loop, RequestKind::Distribute) &&
      allows(Loop, RequestKind::Distribute) && reorder(Loop, distribute))
    return true;
  // A contraction may be exposed by taking apart what the schedule has fused.
  return allows(Loop, RequestKind::Pack) &&
         (requestOn(F, Loop, RequestKind::Pack) ||
          !requestOn(F, Loop, RequestKind::Fuse)) &&
         reorder(Loop, exposeContraction);
}

void Raiser::raise(Op &Loop) {
  if (const std::optional<Obstacle> Why = whyLeftToInnerLoops(Loop)) {
    Log.sequential(Loop, *Why);
    for (Block &Inner : Loop.blocks())
      optimize(Inner);
    return;
  }
  if (reorderAhead(Loop))
    return;
  std::optional<Obstacle> Why;
  for (const bool OrdersRows : {false, true}) {
    Attempt Try(F, Loop, Log, ToDevice);
    Why = Try.run(OrdersRows);
    // A launch for each of its iterations would be far worse than the host.
    if (Why && Try.refusedByDevice())
      return Log.notOnDevice(Loop, *Why);
    if (!Why || !Try.foundRows())
      break;
  }
  if (!Why)
    return;
  Log.sequential(Loop, *Why);
  if (reorder(Loop, swapBuffers) || reorder(Loop, recomputeCarried) ||
      reorder(Loop, privatize) ||
      (allows(Loop, RequestKind::Reorder) && reorder(Loop, interchange)) ||
      tryMethods(Loop) ||
      (allows(Loop, RequestKind::Distribute) && reorder(Loop, distribute)))
    return;
  for (Block &Inner : Loop.blocks())
    optimize(Inner);
}

void Raiser::raiseEach(Block &Body) {
  for (Op *Loop : outermostLoops(Body))
    if (!Loop->Attrs.Cold && !isRaised(*Loop))
      raise(*Loop);
}

void Raiser::optimize(Block &Body) {
  fuseRuns(Body);
  if (!ToDevice)
    bandRuns(Body);
  raiseEach(Body);
}

} // namespace

void raiseLoops(Function &F, Report &Log, Offload ToDevice) {
  Raiser(F, Log, ToDevice, OptionalWork).optimize(F.body());
  normalizeSequentialAddresses(F);
}

} // namespace cuke::passes
