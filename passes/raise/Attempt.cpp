#include "passes/raise/Attempt.h"

#include "passes/analysis/Alias.h"
#include "passes/methods/Method.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Guard.h"
#include "passes/raise/Indices.h"
#include "passes/raise/KeepInRegisters.h"
#include "passes/raise/Materialize.h"
#include "passes/raise/Reductions.h"
#include "passes/raise/SettledPairs.h"
#include "passes/raise/Updates.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

using namespace std::string_literals;

/// A loop of at most this many iterations leaves the threads to those within.
static constexpr int64_t FewIterations = 4;
/// Below this, a flat loop that is entered again and again is not worth a
/// guard.
static constexpr int64_t MinRepeatedCount = 16;

std::optional<Obstacle> Attempt::findConflict(Nest &Analysis, Op &Loop,
                                              const AccessList &Accesses) {
  Requirements Needed = Analysis.Required;
  SettledPairs Settled(Analysis);
  // Reads come first: a value that flows between iterations explains the most.
  for (const bool OtherWrites : {false, true})
    for (const auto [Position, Write] : llvm::enumerate(Accesses))
      for (const Access *Other :
           llvm::drop_begin(Accesses, OtherWrites ? Position : 0))
        if (Write->writes() && Other->writes() == OtherWrites &&
            !Write->Commutes && !Other->Commutes &&
            Settled.isNew(*Write, *Other) &&
            !Analysis.keepApart(*Write, *Other, Loop,
                                /*DistinctIterations=*/true, Needed))
          return conflictBetween(Analysis, *Write, *Other);
  Analysis.Required = std::move(Needed);
  return std::nullopt;
}

/// Marks \p Loop and those within it as independent in memory, where they are.
std::optional<Obstacle> Attempt::analyse(Nest &Analysis, Op &Loop,
                                         AccessList Accesses) {
  llvm::erase_if(Accesses,
                 [&](auto *Of) { return !Loop.contains(Of->Source); });
  std::optional<Obstacle> Why = unknownTripCount();
  if (Loop.is(OpKind::For)) {
    // That puts code beside the loop, which the method would leave behind.
    if (Plan ? Plan->keepsBodyWhole() || Loop.parentOp() != Root
             : !Blocks->needsAccessesInPlace())
      keepInRegisters(Analysis, Loop, Accesses);
    Why = findConflict(Analysis, Loop, Accesses);
    Loop.Attrs.Independent = !Why;
  }
  if (&Loop == Root) {
    if (Why && !MayStaySequential)
      return Why;
    if (Why)
      InnerObstacles[Loop.Loc] = *std::exchange(Why, std::nullopt);
    if (!ToDevice && !Analysis.Required.CheckedReads.empty()) {
      llvm::SmallVector<const Access *> Writes = Accesses;
      llvm::erase_if(Writes, [](auto *Of) { return !Of->writes(); });
      Checks = CheckedReads::plan(Analysis, Loop, Writes);
      const auto &[Read, Avoided] = Analysis.Required.CheckedReads.front();
      if (!Checks)
        return uncheckableRead(*Read, *Avoided.front());
    }
  }
  for (Block &Body : Loop.blocks())
    for (Op *Inner : outermostLoops(Body))
      if (const auto InnerWhy = analyse(Analysis, *Inner, Accesses))
        InnerObstacles[Inner->Loc] = *InnerWhy;
  return Why;
}

void Attempt::leaveChecksToDevice(const Nest &Analysis) {
  for (const Access &Of : Analysis.Accesses)
    if (Of.Commutes)
      LeftToDevice.Apart.push_back(Of.At.Base);
  for (const auto &[Read, Writes] : Analysis.Required.CheckedReads) {
    LeftToDevice.Apart.push_back(Read->At.Base);
    for (const Access *Write : Writes) {
      if (Analysis.Table.varies(Write->At.Bytes.Offset, *Root))
        continue;
      Materializer Evaluate(Analysis.Table, Builder(F, Gate), false);
      LeftToDevice.InRegisters.push_back(
          {Write->At.Base, Evaluate.build(Write->At.Bytes.Offset),
           F.integer(Scalar::I64, Write->At.Bytes.Size)});
    }
  }
}

void Attempt::buildEntry(Nest &Analysis) {
  Builder B(F, Gate);
  Value *Count = Root->operand(0);
  const auto Guard = [&](Builder &Into) {
    return Values{buildGuard(Analysis, Into)};
  };
  const auto Fails = [&](Builder &) { return Values{F.boolean(false)}; };
  Value *Passes =
      !ToDevice && isRepeated(Original) && !containsLoop(Root->block()) &&
              !isMentioned(F, *Root)
          ? B.ifElse(B.le(B.i64(MinRepeatedCount), Count), Guard, Fails)
                ->result()
          : Guard(B).front();
  Value *Empty = B.le(Count, B.i64(0));
  if (Ordered) {
    const auto InOrder = [&](Builder &Into) {
      return Values{Ordered->buildOrderCheck(Into, /*Raised=*/!ToDevice)};
    };
    Passes = B.ifElse(Passes, InOrder, Fails)->result();
  }
  if (Checks && Checks->mayCheckAhead(*Root)) {
    const auto Ahead = [&](Builder &Into) {
      return Values{Checks->checkAhead(Into, *Root)};
    };
    Passes = B.ifElse(Passes, Ahead, Fails)->result();
    Checks.reset();
  }
  if (Checks)
    for (const auto &Range : Checks->buildRanges()) {
      Value *Null = F.integer(Scalar::Ptr, 0);
      const auto Save = [&](Builder &Inner) {
        return Values{Inner.value(OpKind::Save, {Range.first, Range.second},
                                  Scalar::Ptr)};
      };
      Value *Needed = B.both(Passes, B.negation(Empty));
      SavedCopies.push_back(B.ifElse(Needed, Save, [&](Builder &) {
                               return Values{Null};
                             })->result());
      Passes = B.binary(OpKind::Ne, SavedCopies.back(), Null);
    }
  open(B.either(Empty, Passes));
}

/// Goes from the outside in: a selection's flag passes through inner loops.
std::optional<Obstacle> Attempt::raise(Op &Loop) {
  std::optional<Obstacle> Why;
  if (!Loop.Attrs.Independent) {
    const auto Known = InnerObstacles.find(Loop.Loc);
    Why = Known == InnerObstacles.end() ? unknownTripCount() : Known->second;
  } else {
    splitOffNaNs(F, Loop);
    Why = findCombiners(F, Loop);
    Loop.Attrs.Independent = false;
  }
  if (Why && &Loop == Root && !MayStaySequential)
    return Why;
  if (Why) {
    Log.sequential(Loop, *Why);
  } else {
    Loop.Kind = Loop.numResults() ? OpKind::Reduce : OpKind::Generate;
    Log.raised(Loop, describeCombiners(Loop));
  }
  for (Block &Body : Loop.blocks())
    for (Op *Inner : outermostLoops(Body))
      raise(*Inner);
  return std::nullopt;
}

std::optional<Obstacle> Attempt::tryToRaise(bool OrdersRows) {
  if (!isolate())
    return unknownTripCount();
  if (rangeOf(Root->operand(0)).High <= FewIterations &&
      containsLoop(Root->block()) && !isMentioned(F, *Root))
    return tooFewIterations();
  MayStaySequential = Blocks.emplace(F, *Root, Log).startsAt(*Root);

  const std::optional<Segments> Found = findSegments(*Root);
  FoundRows = Found.has_value();
  if (Found && OrdersRows) {
    Ordered = Found;
    Ordered->loadEnds(Builder(F, Gate));
  }

  {
    Nest Analysis(F, *Gate, Ordered ? &*Ordered : nullptr);
    const AccessList Accesses = Analysis.accessesIn(*Gate);
    if (auto Why = settleAssumptions(Analysis))
      return Why;
    const std::vector<Update> Updates =
        ToDevice ? findUpdates(Analysis) : std::vector<Update>();
    if (auto Why = analyse(Analysis, *Root, Accesses))
      return Why;
    if (auto Why = Blocks->check(Analysis, *Root))
      return Why;
    if (ToDevice)
      leaveChecksToDevice(Analysis);
    normalizeAddresses(Analysis, /*KeepBuffers=*/bool(ToDevice));
    if (Checks)
      Checks->insertChecks();
    cheapenRemainders(Analysis);
    buildEntry(Analysis);
    CheckText = describeChecks(Analysis);
    if (Ordered)
      CheckText += (CheckText.empty() ? "checks at run time " : " and ") +
                   "that its rows lie in order"s;
    for (const Update &Each : Updates)
      makeAtomic(F, Each);
    Blocks->build(Analysis);
  }

  simplify(Scope{F, Gate->block(0)});
  const llvm::SmallVector<Op *> Loops = outermostLoops(Gate->block(0));
  if (Loops.size() != 1)
    return Obstacle{"its result is known without running it", ""};
  Root = Loops.front();
  if (auto Why = raise(*Root); Why || !ToDevice)
    return Why;
  std::optional<Obstacle> Why = ToDevice(*Root, LeftToDevice);
  Refused = Why.has_value();
  return Why;
}

std::optional<Obstacle> Attempt::offloadEach() {
  for (Op *Loop : outermostRaised(Gate->block(0))) {
    moveIntoTry(F, *Loop);
    if (auto Why = ToDevice(*Loop, {}))
      return Why;
  }
  return std::nullopt;
}

std::optional<Obstacle> Attempt::tryMethod() {
  if (!isolate([&](Op &Copy) { Plan->prepare(F, Copy); }))
    return unknownTripCount();
  const Location Place = Root->Loc;
  {
    Nest Analysis(F, *Gate);
    if (settleAssumptions(Analysis) || !Plan->plan(Analysis, *Root))
      return Obstacle{};
    for (Op *Inner : outermostLoops(Root->block()))
      if (const auto Why =
              analyse(Analysis, *Inner, Analysis.accessesIn(*Root)))
        InnerObstacles[Inner->Loc] = *Why;
    normalizeAddresses(Analysis, /*KeepBuffers=*/bool(ToDevice));
    cheapenRemainders(Analysis);
    buildEntry(Analysis);
    CheckText = describeChecks(Analysis);
    Code C(Builder(F, Root));
    const Values Results = Plan->build(C, Analysis, *Root);
    if (Plan->hasFailed())
      return Obstacle{};
    Root->replaceWith(Results);
    Root = nullptr;
  }
  simplify(Scope{F, Gate->block(0)});
  for (Op *Loop : outermostLoops(Gate->block(0)))
    if (!ToDevice || Loop->Attrs.Independent)
      raise(*Loop);
  if (ToDevice)
    return offloadEach();
  // One of the values that it carries has no combiner.
  if (holds(*Gate, [](const Op &O) { return O.Attrs.Coarse && !isRaised(O); }))
    return Obstacle{};
  if (const std::string As = Plan->describe(); !As.empty())
    Log.raised(Place, As);
  return std::nullopt;
}

std::optional<Obstacle> Attempt::run(bool OrdersRows) {
  if (auto Why = Plan ? tryMethod() : tryToRaise(OrdersRows))
    return Why;
  Log.guarded(Original, CheckText);
  if (Blocks)
    Blocks->report();
  FallBack =
      commit({.OnDevice = bool(ToDevice),
              .FromWithin = Checks || ToDevice || (Plan && Plan->mayGiveUp()),
              .KeepsCopy = Plan && Plan->mayGiveUp() && depthOf(Original) > 1,
              .Saved = SavedCopies});
  return std::nullopt;
}

} // namespace cuke::passes
