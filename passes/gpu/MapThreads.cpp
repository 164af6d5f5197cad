#include "passes/gpu/MapThreads.h"

#include "passes/cpu/Cost.h"
#include "passes/gpu/GridPlan.h"
#include "passes/gpu/Inspectors.h"
#include "passes/gpu/Interleave.h"
#include "passes/gpu/Teamwork.h"
#include "passes/raise/Runs.h"

namespace cuke::passes {
namespace {

/// A `reduce` whose iterations are dealt out to threads. Their parts have no
/// order, so each Taken becomes the index of the last replacement, or -1.
class SplitReduction {
public:
  /// Builds the values that each thread starts with.
  SplitReduction(Builder B, Op &Loop)
      : Loop(Loop), Combiners(Loop.Attrs.Combiners),
        Initial(initialValues(Loop)), Start(startOfRun(B, Loop)) {
    for (auto [Each, V] : llvm::zip(Combiners, Start))
      if (Each.How == Combiner::Taken)
        V = B.i64(-1);
  }

  const Values &start() const { return Start; }
  /// Gives the loop's users the whole, made from all threads' \p Merged parts.
  void replaceResults(Builder B, Values Merged) const;
  /// Makes the loop give one thread's part.
  Values makePartial(Function &F) const;
  /// Completes \p Merge, which has its operands.
  void buildMergeBody(Builder B, Op &Merge) const;

private:
  Op &Loop;
  llvm::SmallVector<Combiner, 0> Combiners;
  Values Initial, Start;
};

void SplitReduction::replaceResults(Builder B, Values Merged) const {
  for (auto [Each, V] : llvm::zip(Combiners, Merged))
    if (Each.How == Combiner::Taken)
      V = B.le(B.i64(0), V);
  for (auto [Old, New] :
       llvm::zip(Loop.results(), mergeRuns(B, Combiners, Initial, Merged))) {
    New->Name = Old->Name;
    Old->replaceAllUsesWith(New);
  }
}

Values SplitReduction::makePartial(Function &F) const {
  Values Parts = Loop.results();
  for (auto [Slot, Each] : llvm::enumerate(Combiners)) {
    if (Each.How != Combiner::Taken) {
      Loop.setOperand(Slot + 1, Start[Slot]);
      continue;
    }
    carriedArguments(Loop)[Slot]->replaceAllUsesWith(F.boolean(false));
    Value *Position = addCarried(Loop, Start[Slot]);
    Position->Name = "position";
    Op &Yield = backEdge(Loop);
    Yield.setOperand(Loop.numResults() - 1,
                     Builder(F, &Yield).select(Yield.operand(Slot),
                                               Loop.block().argument(0),
                                               Position));
    Parts[Slot] = Loop.results().back();
  }
  return Parts;
}

void SplitReduction::buildMergeBody(Builder B, Op &Merge) const {
  Block &Body = Merge.addBlock();
  Values Sides[2];
  for (Values &Side : Sides)
    for (const Value *V : Start)
      Side.push_back(Body.addArgument(V->type()));
  Builder Inner = B.within(Body);
  Inner.yield(mergeRuns(Inner, Combiners, Sides[0], Sides[1]));
}

class Mapper {
public:
  Mapper(Function &F, Op &Root, Report &Log)
      : F(F), Root(Root), Log(Log), Plan(planGrid(F, Root)), Host(F, &Root) {}
  void run();

private:
  void report();
  bool collapse(Op &Outer, Op &Inner);
  void spread(Op &Loop, Role Axis);
  void spreadSpine();
  void mergeInTeam(Op &Loop);
  void mergeInGrid(Value *Leader);

  Function &F;
  Op &Root;
  Report &Log;
  GridPlan Plan;
  /// Builds ahead of the launch.
  Builder Host;
  Op *Launch = nullptr;
  Value *RootCount = nullptr;
};

void Mapper::report() {
  // A nest of one iteration is no loop of the user's.
  if (isInspector(Root) || Root.operand(0)->asInteger() == 1)
    return;
  for (const Op *Loop : collect(Root, std::mem_fn(&Op::isLoop)))
    Log.onDevice(*Loop, "within a thread");
  for (const Op *Loop : Plan.Spine.Loops)
    Log.onDevice(*Loop, Plan.Shape == Role::Teams
                            ? "a warp or block for each iteration"
                            : "a thread for each iteration");
  for (const Chain &Each : Plan.Shared)
    Log.onDevice(*Each.Densest,
                 Plan.Shape == Role::Teams
                     ? "shared among the threads of a warp or block"
                     : "shared among threads if the loop round it is short");
}

/// Makes \p Outer run the iterations of both loops.
bool Mapper::collapse(Op &Outer, Op &Inner) {
  Block &Body = Outer.block();
  if (Launch->defines(Outer.operand(0)) || Launch->defines(Inner.operand(0)) ||
      llvm::any_of(
          Body, [&](const Op &O) { return &O != &Inner && hasSideEffects(O); }))
    return false;
  Value *InnerCount = Host.binary(OpKind::Max, Inner.operand(0), Host.i64(0));
  Outer.setOperand(0, Host.mul(Outer.operand(0), InnerCount));

  Builder B(F, &Body.front());
  Value *Flat = Body.argument(0);
  Value *Slow = B.binary(OpKind::Div, InnerCount, InnerCount);
  Flat->replaceAllUsesWith(Slow);
  Slow->definition()->setOperand(0, Flat);
  Inner.block().argument(0)->replaceAllUsesWith(
      B.binary(OpKind::Rem, Flat, InnerCount));
  for (auto [Argument, Initial] :
       llvm::zip(carriedArguments(Inner), initialValues(Inner)))
    Argument->replaceAllUsesWith(Initial);
  replaceWithBlock(Inner, Inner.block());
  return true;
}

/// Shares \p Loop along \p Axis, and makes the launch long enough for it.
void Mapper::spread(Op &Loop, Role Axis) {
  const bool Selects =
      llvm::any_of(Loop.Attrs.Combiners, std::mem_fn(&Combiner::isSelection));
  Loop.Attrs = {.Role = Axis};
  Value *Count = Loop.operand(0);
  if (Launch->defines(Count)) {
    // Unless it is short, it is most likely a side of a triangle.
    const auto Guess = static_cast<int64_t>(expectedCount(Loop));
    Count = Guess < 64 ? Host.i64(Guess) : RootCount;
  } else if (Axis == Role::AlongX && Plan.Shape != Role::TeamsIfFew &&
             isStreaming(Loop)) {
    // A selection needs each thread's iterations in their order.
    if (Selects)
      Loop.Attrs.Size = LoadsInFlight;
    else
      Count = interleave(Loop, Host);
  }
  const unsigned Index = unsigned(Axis) - unsigned(Role::AlongX);
  Value *Before = Launch->operand(Index);
  Launch->setOperand(Index, Before->asInteger() == 1
                                ? Count
                                : Host.binary(OpKind::Max, Before, Count));
}

void Mapper::spreadSpine() {
  llvm::SmallVector<Op *> Loops = Plan.Spine.Loops;
  Op *AlongX = Plan.Shape == Role::Grid ? Plan.Spine.Densest : nullptr;
  const size_t Axes = AlongX ? 3 : 2;
  for (size_t At = 0; Loops.size() > Axes && At + 1 < Loops.size();)
    if (Loops[At] != AlongX && Loops[At + 1] != AlongX &&
        collapse(*Loops[At], *Loops[At + 1]))
      Loops.erase(Loops.begin() + At + 1);
    else
      ++At;

  llvm::erase(Loops, AlongX);
  if (!Loops.empty())
    spread(*Loops.back(), Role::AlongY);
  if (Loops.size() > 1)
    spread(*Loops.front(), Role::AlongZ);
  if (AlongX)
    spread(*AlongX, Role::AlongX);
}

void Mapper::mergeInTeam(Op &Loop) {
  const SplitReduction Split(Builder(F, &Loop), Loop);
  Builder After(F, Loop.next());
  Op *Merge =
      After.create(OpKind::Merge, Split.start(), typesOf(Split.start()));
  Split.buildMergeBody(After, *Merge);
  Split.replaceResults(After, Merge->results());
  for (auto [Slot, Part] : llvm::enumerate(Split.makePartial(F)))
    Merge->setOperand(Slot, Part);
}

void Mapper::mergeInGrid(Value *Leader) {
  const SplitReduction Split(Host, Root);
  for (const Value *V : Split.start())
    Launch->addResult(V->type());
  Split.replaceResults(Builder(F, Launch->next()), Launch->results());

  Op &Yield = Launch->block().yield();
  Builder B(F, &Yield);
  Values Operands = Split.makePartial(F);
  // Each thread of a team has the same part.
  if (Plan.Shape != Role::Grid)
    for (auto [Part, Nothing] : llvm::zip(Operands, Split.start()))
      Part = B.select(Leader, Part, Nothing);
  Operands.append(Split.start());
  Op *Merge = B.create(OpKind::Merge, Operands, typesOf(Split.start()));
  Merge->Attrs.Role = Role::Grid;
  Split.buildMergeBody(B, *Merge);
  for (Value *Result : Merge->results())
    Yield.addOperand(Result);
}

void Mapper::run() {
  report();
  Plan.Distinct.buildCheck(Host);
  RootCount = Root.operand(0);
  Value *One = Host.i64(1);
  Launch = Host.create(OpKind::Launch, {One, One, One});
  Launch->Attrs = {.Exact = Root.Attrs.Exact, .Role = Plan.Shape};
  Host = Builder(F, Launch);
  Value *Leader = Launch->addBlock().addArgument(Scalar::Bool, "leader");
  Root.moveBefore(Host.within(Launch->block()).yield());

  if (Root.numResults())
    mergeInGrid(Leader);
  if (Plan.Shape != Role::Grid)
    coordinateTeam(F, Plan, Leader);
  for (const Chain &Each : Plan.Shared)
    if (Each.Loops.front()->numResults())
      mergeInTeam(*Each.Loops.front());
  spreadSpine();
  for (const Chain &Each : Plan.Shared)
    spread(*Each.Densest, Role::AlongX);

  for (Op *Loop : collect(*Launch, isRaised)) {
    Loop->Kind = OpKind::For;
    Loop->Attrs = {.Role = Loop->Attrs.Role, .Size = Loop->Attrs.Size};
  }
}

} // namespace

void mapThreads(Function &F, Report &Log) {
  for (Op *Root : outermostRaised(F.body()))
    Mapper(F, *Root, Log).run();
}

} // namespace cuke::passes
