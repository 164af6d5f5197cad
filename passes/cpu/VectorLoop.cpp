#include "passes/cpu/VectorLoop.h"

#include "passes/cpu/MaskedLoop.h"
#include "passes/raise/Runs.h"
#include "llvm/Support/MathExtras.h"

namespace cuke::passes {
namespace {

/// Fewer iterations of a light body take less time than merging the lanes.
constexpr unsigned MinMaskedCount = 8;

class VectorLoopBuilder {
public:
  VectorLoopBuilder(const Op &Loop, VectorShape Shape, unsigned MaskWidth)
      : Loop(Loop), Combiners(Loop.Attrs.Combiners), Shape(Shape),
        MaskWidth(MaskWidth) {}

  VectorLoop build(Builder &B);
  bool canMask(Builder &B);

private:
  bool isFlag(size_t Slot) const {
    return Combiners[Slot].How == Combiner::Taken;
  }
  Type positionType(unsigned Group) const;
  Values buildSteps(Builder &B, VectorShape Step, Value *First, Value *Count,
                    const Values &Start, bool Masked = false);
  Values mergeLanes(Builder &B, Values Vectors) const;
  Values startOfLanes(Builder &B) const;
  Values buildAll(Builder &B, Value *Count);

  const Op &Loop;
  llvm::ArrayRef<Combiner> Combiners;
  VectorShape Shape;
  /// The width of vectors in bytes if the last one is masked, and otherwise 0.
  unsigned MaskWidth;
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
/// If \p Masked, \p Count is less than a vector, and makes one step.
Values VectorLoopBuilder::buildSteps(Builder &B, VectorShape Step, Value *First,
                                     Value *Count, const Values &Start,
                                     bool Masked) {
  Values Initial;
  for (Value *Vector : Start)
    Initial.append(Step.Parts, Vector);
  Op *Steps = B.forLoop(
      Masked ? B.binary(OpKind::Min, Count, B.i64(1))
             : dividedBy(B, Count, Step.iterations()),
      Initial,
      [&](Builder &Inner, Value *Number, llvm::ArrayRef<Value *> Carried) {
        Value *Index =
            Inner.add(First, Inner.mul(Number, Inner.i64(Step.iterations())));
        Values Active;
        if (Masked)
          Active = {buildFirstLanes(Inner, Count, Step.Lanes, MaskWidth)};
        llvm::SmallVector<Values> Before;
        for (size_t Slot = 0; Slot < Start.size(); ++Slot)
          Before.push_back(
              isFlag(Slot)
                  ? Values(Step.Parts,
                           Inner.constant({Scalar::Bool, Step.Lanes}, 0))
                  : Values(Carried.slice(Slot * Step.Parts, Step.Parts)));
        Widener Widen(Inner, Step, Active);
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
        if (Masked)
          for (auto [New, Old] : llvm::zip(Next, Carried))
            New = Inner.select(Active.front(), New, Old);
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

Values VectorLoopBuilder::startOfLanes(Builder &B) const {
  Values Vectors = startOfRun(B, Loop);
  for (auto [Slot, V] : llvm::enumerate(Vectors))
    V = B.splat(isFlag(Slot) ? B.constant(positionType(Slot), -1) : V,
                Shape.Lanes);
  return Vectors;
}

Values VectorLoopBuilder::buildAll(Builder &B, Value *Count) {
  Values Vectors = buildSteps(B, Shape, B.i64(0), Count, startOfLanes(B));
  const auto Finish = [&](unsigned After, bool Masked) {
    Value *Left = remainderBy(B, Count, After);
    Vectors = buildSteps(B, {Shape.Lanes, 1}, B.sub(Count, Left), Left, Vectors,
                         Masked);
  };
  if (Shape.Parts > 1)
    Finish(Shape.iterations(), /*Masked=*/false);
  if (MaskWidth)
    Finish(Shape.Lanes, /*Masked=*/true);
  return mergeRuns(B, Combiners, initialValues(Loop), mergeLanes(B, Vectors));
}

bool VectorLoopBuilder::canMask(Builder &B) {
  Op *Scratch = B.ifElse(B.function().undef(Scalar::Bool), [&](Builder &Into) {
    buildSteps(Into, {Shape.Lanes, 1}, Into.i64(0), Loop.operand(0),
               startOfLanes(Into), /*Masked=*/true);
    return Values{};
  });
  const bool Can = !Result.Failure && !goesByLane(*Scratch, MaskWidth);
  Scratch->erase();
  return Can;
}

VectorLoop VectorLoopBuilder::build(Builder &B) {
  Value *All = B.binary(OpKind::Max, Loop.operand(0), B.i64(0)), *Count = All;
  const bool HasPositions =
      llvm::any_of(Combiners, std::mem_fn(&Combiner::isSelection));
  if (HasPositions)
    Count = B.binary(OpKind::Min, All, B.i64(INT32_MAX));
  const bool IsLight = Shape.Parts > 1;
  const unsigned Fewest = !MaskWidth || (IsLight && HasPositions) ? Shape.Lanes
                          : IsLight ? std::min(MinMaskedCount, Shape.Lanes)
                                    : 1;
  Value *IsLong = B.le(B.i64(Fewest), Count);
  Result.Carried =
      B.ifElse(
           IsLong, [&](Builder &Inner) { return buildAll(Inner, Count); },
           [&](Builder &) { return Values(initialValues(Loop)); })
          ->results();
  Value *Left = remainderBy(
      B, MaskWidth ? B.select(IsLong, B.i64(0), Count) : Count, Fewest);
  Result.FirstLeft = B.sub(Count, Left);
  Result.CountLeft = HasPositions ? B.sub(All, Result.FirstLeft) : Left;
  return Result;
}

} // namespace

VectorLoop buildVectorLoop(Builder B, const Op &Loop, VectorShape Shape,
                           unsigned Width) {
  const bool Masks = Width >= 32 && Loop.numResults() &&
                     !containsLoop(Loop.block()) &&
                     VectorLoopBuilder(Loop, Shape, Width).canMask(B);
  return VectorLoopBuilder(Loop, Shape, Masks ? Width : 0).build(B);
}

} // namespace cuke::passes
