#include "passes/raise/RaiseLoops.h"

#include "passes/analysis/Alias.h"
#include "passes/raise/CheckedReads.h"
#include "passes/raise/Explain.h"
#include "passes/raise/Guard.h"
#include "passes/raise/Indices.h"
#include "passes/raise/KeepInRegisters.h"
#include "passes/raise/Materialize.h"
#include "passes/raise/Reductions.h"
#include "passes/raise/Updates.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// A loop of at most this many iterations leaves the threads to those within.
constexpr int64_t FewIterations = 4;
/// Below this, a flat loop that is entered again and again is not worth a
/// guard.
constexpr int64_t MinRepeatedCount = 16;

using AccessList = llvm::SmallVector<const Access *>;

bool writesMemory(Op &O) {
  return !collect(O, [](const Op &Inner) {
            return (Inner.is(OpKind::Store) || Inner.is(OpKind::Update)) &&
                   !definedBy(baseOf(addressOf(Inner)), OpKind::Alloca);
          }).empty();
}

bool isRepeated(const Op &O) {
  const Op *Outer = O.parentOp();
  return Outer && (Outer->isLoop() || isRepeated(*Outer));
}

/// Whether the user's code can still start afresh when \p O is reached.
bool nothingWrittenBefore(Op &O) {
  for (Op *Before = O.previous(); Before; Before = Before->previous())
    if (writesMemory(*Before))
      return false;
  return !O.parentOp() || nothingWrittenBefore(*O.parentOp());
}

Values undefsLike(Function &F, llvm::ArrayRef<Value *> Models) {
  Values Undefs;
  for (const Value *Model : Models)
    Undefs.push_back(F.undef(Model->type()));
  return Undefs;
}

/// Moves all that follows \p Wrapper into its first block, which is empty.
void absorbRest(Function &F, Op &Wrapper) {
  Op &Outer = Wrapper.parent()->yield();
  Op *Inner = Builder(F, Wrapper.block(), Wrapper.Loc).yield(Outer.operands());
  while (Wrapper.next() != &Outer)
    Wrapper.next()->moveBefore(Inner);
  for (Value *Result : Wrapper.results())
    Outer.setOperand(Result->index(), Result);
}

/// One try at raising a loop. It works on a copy, just ahead of the loop:
///
///   if (trial) { hoisted code; if (gate) { the loop; what follows from it } }
class Attempt {
public:
  Attempt(Function &F, Op &Original, Report &Log, Offload ToDevice)
      : F(F), Original(Original), Log(Log), ToDevice(ToDevice) {}

  /// Replaces the loop, or leaves all as it was and says why.
  std::optional<Obstacle> run();
  /// Whether the loop was fit to raise, but the device would not take it.
  bool refusedByDevice() const { return Refused; }

private:
  std::optional<Obstacle> tryToRaise();
  bool isolateCopy();
  std::optional<Obstacle> settleAssumptions(Nest &Analysis);
  std::optional<Obstacle> analyse(Nest &Analysis, Op &Loop,
                                  AccessList Accesses);
  std::optional<Obstacle> findConflict(Nest &Analysis, Op &Loop,
                                       const AccessList &Accesses);
  void leaveChecksToDevice(const Nest &Analysis);
  void buildEntry(Nest &Analysis);
  std::optional<Obstacle> raise(Op &Loop);
  void commit();

  Function &F;
  Op &Original;
  Report &Log;
  Offload ToDevice;
  DeviceChecks LeftToDevice;
  bool Refused = false;
  Op *Trial = nullptr, *Gate = nullptr, *Root = nullptr;
  /// Conditions that must hold even if the loop does not run.
  Values Preconditions;
  std::optional<CheckedReads> Checks;
  Values SavedCopies;
  std::string CheckText;
  std::map<Location, Obstacle> InnerObstacles;
};

bool Attempt::isolateCopy() {
  const auto Unused = [&](Builder &) {
    return undefsLike(F, Original.results());
  };
  Trial = Builder(F, &Original)
              .ifElse(
                  F.undef(Scalar::Bool),
                  [&](Builder &B) {
                    ValueMap Map;
                    return B.clone(Original, Map)->results();
                  },
                  Unused);
  Block &Body = Trial->block(0);
  simplify(Scope{F, Body, /*Guarded=*/true});
  const llvm::SmallVector<Op *> Loops = outermostLoops(Body);
  if (Loops.size() != 1 || !Loops.front()->is(OpKind::For) ||
      Loops.front()->parent() != &Body)
    return false;

  Root = Loops.front();
  Gate = Builder(F, Root).create(OpKind::If, F.undef(Scalar::Bool),
                                 typesOf(Original.results()));
  Gate->addBlock();
  Builder Otherwise(F, Gate->addBlock(), Gate->Loc);
  Otherwise.yield(Unused(Otherwise));
  absorbRest(F, *Gate);
  return true;
}

std::optional<Obstacle> Attempt::settleAssumptions(Nest &Analysis) {
  for (Op *Assume : collect(*Trial, OpKind::Assume)) {
    if (!Gate->contains(Assume))
      Preconditions.push_back(Assume->operand(0));
    else if (!Analysis.ensure(Assume->operand(0), true, *Assume, false))
      return counterMayWrap();
    Assume->erase();
  }
  // An assert that the guard can check need not be checked in the loop.
  for (Op *Fail : collect(*Gate, OpKind::Fail)) {
    Op &If = *Fail->parentOp();
    const bool Passes = Fail->parent() != &If.block(0);
    if (If.is(OpKind::If) && Analysis.ensure(If.operand(0), Passes, If, true)) {
      If.setOperand(0, F.boolean(Passes));
      Fail->erase();
    }
  }

  for (Op &Hoisted : Trial->block(0)) {
    if (!Hoisted.is(OpKind::Load))
      continue;
    const Access Load = Analysis.describe(Hoisted);
    for (const Access &Write : Analysis.Accesses)
      if (Write.writes() && !Analysis.keepApartFromHoisted(Write, Load))
        return conflictBetween(Analysis, Write, Load);
  }
  return std::nullopt;
}

std::optional<Obstacle> Attempt::findConflict(Nest &Analysis, Op &Loop,
                                              const AccessList &Accesses) {
  Requirements Needed = Analysis.Required;
  // Reads come first: a value that flows between iterations explains the most.
  for (const bool OtherWrites : {false, true})
    for (const Access *Write : Accesses)
      for (const Access *Other : Accesses)
        if (Write->writes() && Other->writes() == OtherWrites &&
            !(OtherWrites && Other < Write) && !Write->Commutes &&
            !Other->Commutes &&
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
    keepInRegisters(Analysis, Loop, Accesses);
    Why = findConflict(Analysis, Loop, Accesses);
    Loop.Attrs.Independent = !Why;
  }
  if (&Loop == Root) {
    if (Why)
      return Why;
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
  const auto TooShort = [&](Builder &) { return Values{F.boolean(false)}; };
  Value *Passes =
      !ToDevice && isRepeated(Original) && !containsLoop(Root->block())
          ? B.ifElse(B.le(B.i64(MinRepeatedCount), Count), Guard, TooShort)
                ->result()
          : Guard(B).front();
  Value *Empty = B.le(Count, B.i64(0));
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
  Passes = B.either(Empty, Passes);
  for (Value *Condition : Preconditions)
    Passes = B.both(Passes, Condition);
  Gate->setOperand(0, Passes);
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
  if (Why && &Loop == Root)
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

std::optional<Obstacle> Attempt::tryToRaise() {
  if (!isolateCopy())
    return unknownTripCount();
  if (rangeOf(Root->operand(0)).High <= FewIterations &&
      containsLoop(Root->block()))
    return tooFewIterations();

  {
    Nest Analysis(F, *Gate);
    AccessList Accesses;
    for (const Access &Of : Analysis.Accesses)
      Accesses.push_back(&Of);
    if (auto Why = settleAssumptions(Analysis))
      return Why;
    const std::vector<Update> Updates =
        ToDevice ? findUpdates(Analysis) : std::vector<Update>();
    if (auto Why = analyse(Analysis, *Root, Accesses))
      return Why;
    if (ToDevice)
      leaveChecksToDevice(Analysis);
    normalizeAddresses(Analysis, /*KeepBuffers=*/bool(ToDevice));
    if (Checks)
      Checks->insertChecks();
    cheapenRemainders(Analysis);
    buildEntry(Analysis);
    CheckText = describeChecks(Analysis);
    for (const Update &Each : Updates)
      makeAtomic(F, Each);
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

/// Adds the way back for a failed guard or check, and removes the original.
void Attempt::commit() {
  const bool MayAbandon = !isRepeated(Original) && nothingWrittenBefore(*Trial);
  const auto FallBack = [&](Builder &B) {
    if (MayAbandon && !ToDevice) {
      B.create(OpKind::Abandon, {});
      return undefsLike(F, Original.results());
    }
    // Only generated code can stage device memory.
    if (MayAbandon)
      B.abandonIf(B.negation(B.value(OpKind::Resident, {}, Scalar::Bool)));
    ValueMap Map;
    return B.clone(Original, Map)->results();
  };

  // From here the gate also gives whether the nest ran to its end.
  Values Results = Gate->results();
  Block &Fast = Gate->block(0);
  Fast.yield().addOperand(F.boolean(true));
  Gate->block(1).yield().addOperand(F.boolean(false));
  Value *Completed = Gate->addResult(Scalar::Bool);
  if (Checks || ToDevice) {
    Op *Try = Builder(F, &Fast.front())
                  .create(OpKind::Try, {}, typesOf(Gate->results()));
    Try->addBlock();
    absorbRest(F, *Try);
  }

  Builder B(F, &Original);
  replaceWithBlock(*Trial, Trial->block(0));
  for (Value *Saved : SavedCopies)
    B.create(OpKind::Restore, {Saved, B.negation(Completed)});
  const Op *Outcome =
      B.ifElse(Completed, [&](Builder &) { return Results; }, FallBack);
  Log.guarded(*Root, CheckText);
  Original.replaceWith(Outcome->results());
}

std::optional<Obstacle> Attempt::run() {
  std::optional<Obstacle> Why = tryToRaise();
  if (Why)
    Trial->erase();
  else
    commit();
  return Why;
}

void raiseWithin(Function &F, Block &Body, Report &Log, Offload ToDevice) {
  for (Op *Loop : outermostLoops(Body)) {
    Attempt Try(F, *Loop, Log, ToDevice);
    const std::optional<Obstacle> Why = Try.run();
    if (!Why)
      continue;
    // A launch for each of its iterations would be far worse than the host.
    if (Try.refusedByDevice()) {
      Log.notOnDevice(*Loop, *Why);
      continue;
    }
    Log.sequential(*Loop, *Why);
    for (Block &Inner : Loop->blocks())
      raiseWithin(F, Inner, Log, ToDevice);
  }
}

} // namespace

void raiseLoops(Function &F, Report &Log, Offload ToDevice) {
  raiseWithin(F, F.body(), Log, ToDevice);
  normalizeSequentialAddresses(F);
}

} // namespace cuke::passes
