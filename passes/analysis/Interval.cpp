#include "passes/analysis/Interval.h"

#include "llvm/Support/CheckedArithmetic.h"
#include <algorithm>

namespace cuke::passes {
namespace {

constexpr Wide Saturation = Wide{1} << 100;
/// No loop lives to count this far, and no address reaches it.
constexpr Wide Unreachable = Wide{1} << 62;
/// How many definitions deep a query looks.
constexpr unsigned MaxDepth = 7;

Wide saturate(Wide Number) {
  return std::clamp(Number, -Saturation, Saturation);
}

Wide product(Wide A, Wide B) {
  Wide Result = 0;
  if (__builtin_mul_overflow(A, B, &Result))
    return (A < 0) == (B < 0) ? Saturation : -Saturation;
  return saturate(Result);
}

Interval range(const Value *V, unsigned Depth);

Interval rangeOfBinary(const Op &O, Interval A, Interval B) {
  const Type Ty = O.result()->type();
  const Interval Whole = Interval::of(Ty);
  const auto Arithmetic = [&](Interval Result) -> Interval {
    if (Ty.isSigned() && Result.Low <= Whole.High && Result.High >= Whole.Low)
      return {std::max(Result.Low, Whole.Low),
              std::min(Result.High, Whole.High)};
    return Result;
  };
  const bool IsShift = B.Low == B.High && B.Low >= 0 && B.Low < Ty.bits();
  switch (O.Kind) {
  case OpKind::Add:
    return Arithmetic(A + B);
  case OpKind::Sub:
    return Arithmetic(A - B);
  case OpKind::Mul:
    return Arithmetic(A * B);
  case OpKind::Div:
    if (B.Low > 0)
      return {std::min(A.Low / B.Low, A.Low / B.High),
              std::max(A.High / B.Low, A.High / B.High)};
    return Whole;
  case OpKind::Rem: {
    const Wide Largest = std::max<Wide>({B.High, -B.Low, 1}) - 1;
    return {std::clamp<Wide>(A.Low, -Largest, 0),
            std::clamp<Wide>(A.High, 0, Largest)};
  }
  case OpKind::And:
    if (A.Low < 0 && B.Low < 0)
      return Whole;
    return {0, std::min(A.Low < 0 ? Whole.High : A.High,
                        B.Low < 0 ? Whole.High : B.High)};
  case OpKind::Or:
  case OpKind::Xor:
    return A.Low >= 0 && B.Low >= 0 ? Interval{0, A.High + B.High} : Whole;
  case OpKind::Shl:
    return IsShift ? A * Interval{Wide{1} << B.Low, Wide{1} << B.Low} : Whole;
  case OpKind::Shr:
    return IsShift ? Interval{A.Low >> B.Low, A.High >> B.Low} : Whole;
  case OpKind::Min:
    return {std::min(A.Low, B.Low), std::min(A.High, B.High)};
  case OpKind::Max:
    return {std::max(A.Low, B.Low), std::max(A.High, B.High)};
  default:
    return Whole;
  }
}

/// Of one of the six indices of a thread.
Interval rangeOfPosition(const Op &Launch, unsigned Which) {
  const int64_t Most = Which == 0  ? INT32_MAX
                       : Which < 3 ? 65535
                                   : MaxBlockThreads;
  const int64_t Extent = Launch.operand(Which)->asInteger().value_or(Most);
  return {0, std::clamp<int64_t>(Extent, 1, Most) - 1};
}

/// May lie outside the result's type, if the operation wraps.
Interval rangeOfResult(const Op &O, Type Ty, unsigned Depth) {
  const auto Operand = [&](unsigned Index) {
    return range(O.operand(Index), Depth);
  };
  switch (O.Kind) {
  case OpKind::Cast: {
    if (O.operand(0)->type().isFloat() || O.operand(0)->type().isPointer())
      break;
    const Interval From = Operand(0), To = Interval::of(Ty);
    if (O.Attrs.Exact && From.Low <= To.High && From.High >= To.Low)
      return {std::max(From.Low, To.Low), std::min(From.High, To.High)};
    return From;
  }
  case OpKind::Select: {
    const Interval A = Operand(1), B = Operand(2);
    return {std::min(A.Low, B.Low), std::max(A.High, B.High)};
  }
  case OpKind::Join:
  case OpKind::Stride:
    return {0, INT64_MAX};
  case OpKind::Broadcast:
    return {0, 1};
  case OpKind::UsuallyOne:
    return Operand(0);
  case OpKind::Machine:
    return {1, INT32_MAX};
  case OpKind::Extent: {
    const Wide Step = std::max<Wide>(Operand(2).Low, 1);
    const Wide Span = std::max<Wide>(Operand(1).High - Operand(0).Low, 0);
    return {0, std::min<Wide>((Span + Step - 1) / Step, INT64_MAX)};
  }
  default:
    if (effectOf(O.Kind) == Effect::Pure && O.operands().size() == 2)
      return rangeOfBinary(O, Operand(0), Operand(1));
  }
  return Interval::of(Ty);
}

Interval range(const Value *V, unsigned Depth) {
  const Type Ty = V->type();
  if (V->asInteger()) {
    const Wide Number =
        Ty.isSigned() ? Wide{static_cast<int64_t>(V->bits())} : Wide{V->bits()};
    return {Number, Number};
  }
  if (const Op *Loop = loopOfIndex(V)) {
    const Wide Count =
        Depth ? range(Loop->operand(0), Depth - 1).High : Unreachable;
    return {0, std::clamp<Wide>(Count - 1, 0, Unreachable)};
  }
  if (const Block *Body = V->argumentOf();
      Body && Body->parent() && Body->parent()->is(OpKind::Threads))
    return rangeOfPosition(*Body->parent(), V->index());
  if (const Op *Position = definedBy(V, OpKind::Position)) {
    const Op *Launch = Position->parentOp();
    if (Launch && Launch->Attrs.Role == Role::Given)
      return rangeOfPosition(*Launch, Position->Attrs.Integers[0]);
  }
  if (Depth && V->definition() && Ty.isInteger()) {
    const Interval Result = rangeOfResult(*V->definition(), Ty, Depth - 1);
    if (Result.fits(Ty))
      return Result;
  }
  return Interval::of(Ty);
}

} // namespace

Interval Interval::of(Type Ty) {
  if (Ty.isBool())
    return {0, 1};
  if (Ty.isPointer())
    return {0, Unreachable};
  const Wide Count = Wide{1} << Ty.bits();
  return Ty.isSigned() ? Interval{-Count / 2, Count / 2 - 1}
                       : Interval{0, Count - 1};
}

Interval operator+(Interval A, Interval B) {
  return {saturate(A.Low + B.Low), saturate(A.High + B.High)};
}

Interval operator-(Interval A, Interval B) {
  return A + Interval{-B.High, -B.Low};
}

Interval operator*(Interval A, Interval B) {
  const auto [Low, High] =
      std::minmax({product(A.Low, B.Low), product(A.Low, B.High),
                   product(A.High, B.Low), product(A.High, B.High)});
  return {Low, High};
}

Interval rangeOf(const Value *V) { return range(V, MaxDepth); }

Value *withoutFloor(Value *Count) {
  if (const Op *Floor = definedBy(Count, OpKind::Max);
      Floor && Floor->operand(1)->asInteger() == 0)
    return withoutFloor(Floor->operand(0));
  if (const Op *Span = definedBy(Count, OpKind::Extent);
      Span && Span->operand(0)->asInteger() == 0 &&
      Span->operand(2)->asInteger() == 1)
    return withoutFloor(Span->operand(1));
  return Count;
}

bool keepsValue(const Op &Cast) {
  const Type From = Cast.operand(0)->type(), To = Cast.result()->type();
  return (From.isInteger() || From.isBool()) && To.isInteger() &&
         (Cast.Attrs.Exact || rangeOf(Cast.operand(0)).fits(To));
}

} // namespace cuke::passes
