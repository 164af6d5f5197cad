#include "passes/cpu/VectorPlan.h"

#include "passes/analysis/Interval.h"
#include "passes/cpu/Cost.h"
#include "passes/cpu/VectorLoop.h"
#include "passes/requests/Requests.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Starting and ending a vector loop, and merging its lanes.
constexpr double LoopOverhead = 10, MergeOverhead = 20;
/// Vectors must win by this factor, since the costs are rough.
constexpr double Margin = 0.9;
constexpr double FewLeftOver = 3;
/// Bodies cheaper than these leave the processor idle unless several run at
/// once.
constexpr double TinyBody = 12, SmallBody = 40;

/// A body of more instructions, if they go lane by lane, takes many seconds to
/// compile.
constexpr unsigned MaxSize = 1000;

/// A sum waits for its last addition, so it needs several going at once.
unsigned partsFor(const Op &Loop, double VectorCost, unsigned Size) {
  if (Size > MaxSize / 8)
    return 1;
  if (containsLoop(Loop.block()))
    return 2;
  if (Loop.is(OpKind::Generate))
    return VectorCost <= TinyBody ? 2 : 1;
  return VectorCost <= TinyBody ? 4 : VectorCost <= SmallBody ? 2 : 1;
}

} // namespace

VectorPlanner::Trial VectorPlanner::tryShape(Op &Loop, unsigned Lanes) {
  VectorLoop Built;
  Op *Scratch =
      Builder(F, &Loop).ifElse(F.undef(Scalar::Bool), [&](Builder &B) {
        Built = buildVectorLoop(B, Loop, {Lanes, 1});
        return Built.Carried;
      });
  Trial Result{Built.Failure};
  if (!Result.Failure) {
    const Scope Within{F, Scratch->block(0)};
    for (const auto Step :
         {removeDeadCode, reuseValues, removeDeadCode, hoistInvariants})
      Step(Within);
    for (const Op *Main : outermostLoops(Within.Body))
      Result.Cost = 1 + blockCost(Main->block(), Width);
    Scratch->walk([&](const Op &O) {
      Result.Gathers |= O.is(OpKind::Gather);
      Result.Size +=
          O.is(OpKind::Gather) || O.is(OpKind::Scatter) ? 3 * Lanes : 1;
      for (const Value *V : O.results())
        if (V->type().isVector())
          Result.WidestElement =
              std::max(Result.WidestElement, V->type().bytes());
    });
  }
  Scratch->erase();
  return Result;
}

std::optional<VectorShape> VectorPlanner::shapeOf(Op &Loop) {
  return isCandidate(Loop) ? choose(Loop).Shape : std::nullopt;
}

VectorPlanner::Choice VectorPlanner::choose(Op &Loop) {
  llvm::DenseMap<const Op *, double> InnerCosts;
  bool InnerVectors = false;
  Choice Result{.Cost = 1};
  for (Block &Body : Loop.blocks()) {
    for (Op *Inner : outermostLoops(Body)) {
      const Choice Own = choose(*Inner);
      InnerVectors |= Own.Shape || (depthOf(*Inner) > 1 && !Own.WhyNot);
      InnerCosts[Inner] =
          expectedCount(*Inner) * Own.Cost +
          (Own.Shape ? LoopOverhead + MergeOverhead * Inner->numResults() : 0);
    }
    Result.Cost += blockCost(
        Body, Width, [&](const Op &Inner) { return InnerCosts[&Inner]; });
  }
  const bool Asked = requestOn(F, Loop, RequestKind::Vectorize);
  const auto Decline = [&](const Obstacle &Why) {
    if (Asked || !InnerVectors)
      Result.WhyNot = Why;
    return Result;
  };
  if (!isCandidate(Loop))
    return Decline({});
  if (!Asked && requestWithin(F, Loop, [](RequestKind Kind) {
        return Kind == RequestKind::Vectorize;
      }))
    return Decline({"the schedule gives the vectors to a loop within it", ""});

  // The widest value fills a register. Which that is shows only on trying.
  const unsigned Guess = Width / 4;
  Trial Best = tryShape(Loop, Guess);
  const unsigned Lanes = Width / Best.WidestElement;
  if (!Best.Failure && Lanes != Guess)
    Best = tryShape(Loop, Lanes);
  if (Best.Failure)
    return Decline(*Best.Failure);
  const Wide MostIterations = rangeOf(Loop.operand(0)).High;
  if (MostIterations < Lanes)
    return Decline({"it has fewer iterations than a vector has lanes", ""});
  if (Best.Size > (Best.Gathers ? MaxSize : 4 * MaxSize))
    return Decline({"its vector form would be too large",
                    "handle the borders in loops of their own, so that the "
                    "rest reads its arrays in order"});
  if (!Asked && Best.Gathers && isRagged(Loop))
    return Decline({"it is likely short, and reads at computed positions", ""});
  if (!Asked && Best.Cost / Lanes > Margin * Result.Cost)
    return Decline(
        {"vectors would be no faster: too much of it must be done one "
         "element at a time",
         "keep each field in an array of its own, and walk the arrays "
         "in order"});

  VectorShape Shape{Lanes, partsFor(Loop, Best.Cost, Best.Size)};
  while (Shape.iterations() > MostIterations)
    Shape.Parts /= 2;
  return {Shape, std::nullopt, Best.Cost / Lanes,
          !containsLoop(Loop.block()) ||
              Best.Cost <= FewLeftOver * Result.Cost};
}

} // namespace cuke::passes
