#include "passes/analysis/Interval.h"
#include "passes/simplify/Induction.h"

namespace cuke::passes {
namespace {

/// With a step below this, a 64-bit counter that wraps would never finish.
constexpr int64_t SmallStep = 1 << 20;
/// Any other step that is not constant is assumed to be at most this.
constexpr int64_t LargeStep = 1 << 28;

/// One side of a loop's test.
struct Side {
  /// The header's value.
  Value *Tested = nullptr;
  /// How it moves; none if it is the same in each iteration.
  std::optional<Induction> Moves;
  /// The type in which it may wrap round.
  std::optional<Type> WrapsIn;

  std::optional<int64_t> step() const {
    return Moves ? Moves->constantStep() : 0;
  }
};

class TripCounter {
public:
  TripCounter(Function &F, Op &Loop, bool MayAssume)
      : F(F), Loop(Loop), B(F, &Loop), MayAssume(MayAssume) {}

  Value *run();

private:
  std::optional<Side> sideOf(Value *V) const;
  Value *countWhile(Value *Condition);
  Value *countUntilPassed(const Side &Low, const Side &High, bool Inclusive);
  Value *countUntilEqual(Side Low, Side High);
  bool staysInRange(const Side &Counter, const Side &Limit, bool Rising,
                    bool Inclusive);
  bool assumeAtMost(Value *Small, Value *Large);
  Value *stepOf(const Side &Of) {
    return Of.Moves ? Of.Moves->buildStep(B) : B.i64(0);
  }
  Value *extent(Value *Low, Value *High, Value *Step) {
    return B.value(OpKind::Extent, {Low, High, Step}, Scalar::I64);
  }
  Value *distance(Value *From, Value *To);

  Function &F;
  Op &Loop;
  Builder B;
  bool MayAssume;
  /// The header's values at the first test that counts.
  ValueMap First;
  Values Assumed;
  /// The test at hand is the loop's only one, so it must fail in the end.
  bool Alone = true;
};

std::optional<Side> TripCounter::sideOf(Value *V) const {
  if (!Loop.defines(V))
    return Side{V};
  const Type Ty = V->type();
  if (V->argumentOf()) {
    const std::optional<Induction> Moves = Induction::of(Loop, V->index());
    if (!Moves)
      return std::nullopt;
    return Side{V, Moves, Moves->Wraps ? std::optional(Ty) : std::nullopt};
  }

  const Op &Source = *V->definition();
  const bool IsCast = Source.is(OpKind::Cast);
  if (!IsCast && !Source.is(OpKind::Add) && !Source.is(OpKind::Sub) &&
      !Source.is(OpKind::Offset))
    return std::nullopt;
  const bool Swapped =
      Source.is(OpKind::Add) && Loop.defines(Source.operand(1));
  Value *From = Source.operand(Swapped ? 1 : 0);
  if (!IsCast && Loop.defines(Source.operand(Swapped ? 0 : 1)))
    return std::nullopt;
  if (IsCast && (!Ty.isInteger() || !From->type().isInteger() ||
                 Ty.bits() < From->type().bits()))
    return std::nullopt;
  std::optional<Side> Result = sideOf(From);
  if (!Result || (Result->WrapsIn && *Result->WrapsIn != From->type()))
    return std::nullopt;
  Result->Tested = V;
  const bool Reinterprets = IsCast && !Interval::of(From->type()).fits(Ty);
  if (Reinterprets && Result->WrapsIn && Ty.bits() > From->type().bits())
    return std::nullopt;
  if (Reinterprets)
    Result->WrapsIn = Ty;
  return Result;
}

bool TripCounter::assumeAtMost(Value *Small, Value *Large) {
  if (rangeOf(Small).High <= rangeOf(Large).Low)
    return true;
  Assumed.push_back(B.le(Small, Large));
  return MayAssume;
}

/// Whether \p Counter meets \p Limit before it wraps round.
bool TripCounter::staysInRange(const Side &Counter, const Side &Limit,
                               bool Rising, bool Inclusive) {
  const Type Ty = Counter.Tested->type();
  const int64_t Direction = Rising ? 1 : -1;
  const std::optional<int64_t> Step = Counter.step();
  const Interval Reach = rangeOf(Limit.Tested) + Interval{Direction, Direction};
  if (!Alone && Counter.Moves &&
      (!Step || (Inclusive && Ty.bits() == 64 && !Reach.fits(Ty))))
    return false;
  if (!Counter.WrapsIn)
    return true;
  if (Step == Direction && !Inclusive && *Counter.WrapsIn == Ty &&
      (!Limit.Moves || Limit.step() == -Direction))
    return true;
  if (Limit.Moves)
    return false;

  const Interval Room = Interval::of(*Counter.WrapsIn);
  int64_t Largest = Step.value_or(0) * Direction;
  if (!Step) {
    // A thread's step may be the size of a whole grid.
    Value *Size = B.mul(stepOf(Counter), B.i64(Direction));
    Largest = rangeOf(Size).High <= SmallStep ? SmallStep : LargeStep;
    if (!assumeAtMost(B.i64(1), Size) || !assumeAtMost(Size, B.i64(Largest)))
      return false;
  }
  if (Counter.WrapsIn->bits() == 64 && Alone && (Step || Largest <= SmallStep))
    return Largest <= SmallStep;
  const int64_t Overshoot = Largest - (Inclusive ? 0 : 1);
  if (Overshoot > Room.High)
    return false;
  Value *Edge =
      F.integer(Ty, static_cast<int64_t>(Rising ? Room.High - Overshoot
                                                : Room.Low + Overshoot));
  return Rising ? assumeAtMost(Limit.Tested, Edge)
                : assumeAtMost(Edge, Limit.Tested);
}

/// For 64-bit values and pointers: the difference, which cannot overflow in a
/// loop that ends.
Value *TripCounter::distance(Value *From, Value *To) {
  if (From->type().isPointer())
    return B.sub(B.cast(To, Scalar::I64), B.cast(From, Scalar::I64));
  return B.cast(B.sub(B.cast(To, Scalar::U64), B.cast(From, Scalar::U64)),
                Scalar::I64);
}

Value *TripCounter::countUntilPassed(const Side &Low, const Side &High,
                                     bool Inclusive) {
  if (Low.step().value_or(0) < 0 || High.step().value_or(0) > 0 ||
      (Low.step() == 0 && High.step() == 0) ||
      !staysInRange(Low, High, /*Rising=*/true, Inclusive) ||
      !staysInRange(High, Low, /*Rising=*/false, Inclusive))
    return nullptr;
  Value *From = First[Low.Tested], *To = First[High.Tested];
  if (From->type().isPointer()) {
    To = distance(From, To);
    From = B.i64(0);
  } else if (From->type().bits() < 64) {
    From = B.cast(From, Scalar::I64);
    To = B.cast(To, Scalar::I64);
  }
  // The limit moves out by one. It has room, or the loop would never end.
  Value *One = B.constant(From->type(), 1);
  if (Inclusive && (Low.Moves || Low.Tested->type().isPointer()))
    To = B.add(To, One);
  else if (Inclusive)
    From = B.sub(From, One);
  return extent(From, To, B.sub(stepOf(Low), stepOf(High)));
}

Value *TripCounter::countUntilEqual(Side Low, Side High) {
  if (Low.step() < 0 || High.step() > 0)
    std::swap(Low, High);
  const Side &Counter = Low.Moves ? Low : High;
  const std::optional<int64_t> Step = Counter.step();
  if (!Alone || !Step || *Step == 0 || (Low.Moves && High.Moves))
    return nullptr;
  if (!Counter.WrapsIn)
    return countUntilPassed(Low, High, /*Inclusive=*/false);

  const Type Ty = Counter.Tested->type();
  Value *From = First[Low.Tested], *To = First[High.Tested];
  const int64_t Size = std::abs(*Step);
  if (Counter.WrapsIn->bits() == 64 && Size <= SmallStep)
    return extent(B.i64(0), distance(From, To), B.i64(Size));
  if (Size != 1)
    return nullptr;
  if (*Counter.WrapsIn == Ty)
    return B.cast(
        B.sub(B.cast(To, Ty.asUnsigned()), B.cast(From, Ty.asUnsigned())),
        Scalar::I64);
  return assumeAtMost(From, To)
             ? countUntilPassed(Low, High, /*Inclusive=*/false)
             : nullptr;
}

Value *TripCounter::countWhile(Value *Condition) {
  const Op *Test = Condition->definition();
  if (!Test || !Loop.contains(Test))
    return nullptr;
  OpKind Kind = Test->Kind;
  const bool Negated = Kind == OpKind::Not && Test->operand(0)->definition();
  if (Negated) {
    Test = Test->operand(0)->definition();
    Kind = Test->is(OpKind::Eq)   ? OpKind::Ne
           : Test->is(OpKind::Lt) ? OpKind::Le
           : Test->is(OpKind::Le) ? OpKind::Lt
                                  : OpKind::Not;
  }
  if (Kind != OpKind::Ne && Kind != OpKind::Lt && Kind != OpKind::Le)
    return nullptr;
  const std::optional<Side> Low = sideOf(Test->operand(Negated ? 1 : 0));
  const std::optional<Side> High = sideOf(Test->operand(Negated ? 0 : 1));
  if (!Low || !High)
    return nullptr;
  return Kind == OpKind::Ne ? countUntilEqual(*Low, *High)
                            : countUntilPassed(*Low, *High, Kind == OpKind::Le);
}

Value *TripCounter::run() {
  Block &Header = Loop.block(0);
  Value *Condition = Header.yield().operand(0);
  First.set(Header.arguments(), Loop.operands());
  B.cloneBody(Header, First);

  // A do-while carries its condition, which the body computes at its end.
  const bool TestsLast =
      Condition->argumentOf() == &Header && First[Condition] == F.boolean(true);
  if (TestsLast) {
    Condition = backEdge(Loop).operand(Condition->index());
    for (const Op &O : Loop.block(1))
      if (effectOf(O.Kind) == Effect::Pure && isSpeculatable(F, O) &&
          llvm::none_of(First[O.operands()],
                        [&](const Value *V) { return Loop.defines(V); }))
        B.clone(O, First);
  }

  Value *Count = nullptr;
  const Values Parts = conjunctsOf(Condition);
  Alone = Parts.size() == 1;
  for (Value *Part : Parts) {
    Value *Own = countWhile(Part);
    if (!Own)
      return nullptr;
    Count = Count ? B.binary(OpKind::Min, Count, Own) : Own;
  }
  for (Value *Fact : Assumed)
    B.create(OpKind::Assume, Fact);
  return TestsLast ? B.add(Count, B.i64(1)) : Count;
}

} // namespace

Value *buildTripCount(Function &F, Op &Loop, bool MayAssume) {
  if (llvm::any_of(Loop.block(0), [](const Op &O) {
        return effectOf(O.Kind) != Effect::Pure;
      }))
    return nullptr;
  const Op *Before = Loop.previous();
  Value *Count = TripCounter(F, Loop, MayAssume).run();
  while (!Count && Loop.previous() != Before)
    Loop.previous()->erase();
  return Count;
}

} // namespace cuke::passes
