#include "passes/cpu/VectorLoop.h"

#include "passes/raise/Runs.h"
#include "llvm/Support/MathExtras.h"

namespace cuke::passes {
namespace {

class VectorLoopBuilder {
public:
  VectorLoopBuilder(const Op &Loop, VectorShape Shape)
      : Loop(Loop), Combiners(Loop.Attrs.Combiners), Shape(Shape) {}

  VectorLoop build(Builder &B);

private:
  bool isFlag(size_t Slot) const {
    return Combiners[Slot].How == Combiner::Taken;
  }
  Type positionType(unsigned Group) const;
  Values buildSteps(Builder &B, VectorShape Step, Value *First, Value *Count,
                    const Values &Start);
  Values mergeLanes(Builder &B, Values Vectors) const;
  Values buildAll(Builder &B, Value *Count);

  const Op &Loop;
  llvm::ArrayRef<Combiner> Combiners;
  VectorShape Shape;
  VectorLoop Result;
};

Value *dividedBy(Builder &B, Value *Count, unsigned PowerOfTwo) {
  return B.binary(OpKind::Shr, Count, B.i64(llvm::Log2_32(PowerOfTwo)));
}

Value *remainderBy(Builder &B, Value *Count, unsigned PowerOfTwo) {
  return B.both(Count, B.i64(PowerOfTwo - 1));
}

/// As wide as the values that it goes with, so that they share their masks.
Type VectorLoopBuilder::positionType(unsigned Group) const {
  for (auto [Merge, Initial] : llvm::zip(Combiners, initialValues(Loop)))
    if (Merge.isSelection() && Merge.Group == Group &&
        Initial->type().bytes() == 8)
      return Scalar::I64;
  return Scalar::I32;
}

/// Each part of \p Step starts from \p Start, and they are merged at the end.
/// In place of a selection's flag, each lane keeps where it last replaced.
Values VectorLoopBuilder::buildSteps(Builder &B, VectorShape Step, Value *First,
                                     Value *Count, const Values &Start) {
  Values Initial;
  for (Value *Vector : Start)
    Initial.append(Step.Parts, Vector);
  Op *Steps = B.forLoop(
      dividedBy(B, Count, Step.iterations()), Initial,
      [&](Builder &Inner, Value *Number, llvm::ArrayRef<Value *> Carried) {
        Value *Index =
            Inner.add(First, Inner.mul(Number, Inner.i64(Step.iterations())));
        llvm::SmallVector<Values> Before;
        for (size_t Slot = 0; Slot < Start.size(); ++Slot)
          Before.push_back(
              isFlag(Slot)
                  ? Values(Step.Parts,
                           Inner.constant({Scalar::Bool, Step.Lanes}, 0))
                  : Values(Carried.slice(Slot * Step.Parts, Step.Parts)));
        Widener Widen(Inner, Step);
        Values Next;
        for (auto [Slot, Parts] :
             llvm::enumerate(Widen.run(Loop, Index, Before))) {
          if (!isFlag(Slot)) {
            Next.append(Parts);
            continue;
          }
          const Type Ty = positionType(Slot);
          const Values Here = Widener::ramp(Inner, Step, Inner.cast(Index, Ty),
                                            Inner.constant(Ty, 1));
          for (auto [Taken, Position] : llvm::zip(Parts, Here))
            Next.push_back(Inner.select(Taken, Position, Carried[Next.size()]));
        }
        Result.Failure = Widen.Failure;
        return Next;
      });
  Steps->Loc = Loop.Loc;
  if (!Result.Main)
    Result.Main = Steps;

  Values Merged;
  for (unsigned Part = 0; Part < Step.Parts; ++Part) {
    Values Own;
    for (size_t Slot = 0; Slot < Start.size(); ++Slot)
      Own.push_back(Steps->result(Slot * Step.Parts + Part));
    Merged = Part ? mergeRuns(B, Combiners, Merged, Own) : Own;
  }
  return Merged;
}

Values VectorLoopBuilder::mergeLanes(Builder &B, Values Vectors) const {
  for (unsigned Half = Shape.Lanes / 2; Half > 0; Half /= 2) {
    llvm::SmallVector<int64_t> Partners;
    for (unsigned Lane = 0; Lane < Shape.Lanes; ++Lane)
      Partners.push_back(Lane ^ Half);
    Values Others;
    for (Value *Vector : Vectors)
      Others.push_back(B.shuffle(Vector, Vector, Partners));
    Vectors = mergeRuns(B, Combiners, Vectors, Others);
  }
  for (auto [Slot, V] : llvm::enumerate(Vectors)) {
    V = B.lane(V, 0);
    if (isFlag(Slot))
      V = B.le(B.constant(V->type(), 0), V);
  }
  return Vectors;
}

Values VectorLoopBuilder::buildAll(Builder &B, Value *Count) {
  Values Vectors = startOfRun(B, Loop);
  for (auto [Slot, V] : llvm::enumerate(Vectors))
    V = B.splat(isFlag(Slot) ? B.constant(positionType(Slot), -1) : V,
                Shape.Lanes);
  Vectors = buildSteps(B, Shape, B.i64(0), Count, Vectors);
  if (Shape.Parts > 1) {
    Value *Left = remainderBy(B, Count, Shape.iterations());
    Vectors =
        buildSteps(B, {Shape.Lanes, 1}, B.sub(Count, Left), Left, Vectors);
  }
  return mergeRuns(B, Combiners, initialValues(Loop), mergeLanes(B, Vectors));
}

VectorLoop VectorLoopBuilder::build(Builder &B) {
  Value *All = B.binary(OpKind::Max, Loop.operand(0), B.i64(0)), *Count = All;
  const bool HasPositions =
      llvm::any_of(Combiners, std::mem_fn(&Combiner::isSelection));
  if (HasPositions)
    Count = B.binary(OpKind::Min, All, B.i64(INT32_MAX));
  Result.Carried = B.ifElse(
                        B.le(B.i64(Shape.Lanes), Count),
                        [&](Builder &Inner) { return buildAll(Inner, Count); },
                        [&](Builder &) { return Values(initialValues(Loop)); })
                       ->results();
  Value *Left = remainderBy(B, Count, Shape.Lanes);
  Result.FirstLeft = B.sub(Count, Left);
  Result.CountLeft = HasPositions ? B.sub(All, Result.FirstLeft) : Left;
  return Result;
}

} // namespace

VectorLoop buildVectorLoop(Builder B, const Op &Loop, VectorShape Shape) {
  return VectorLoopBuilder(Loop, Shape).build(B);
}

} // namespace cuke::passes
