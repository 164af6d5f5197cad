#include "passes/cpu/LikelyRow.h"

#include "passes/analysis/Interval.h"

namespace cuke::passes {
namespace {

/// Steps up to this cannot take 32 bits all the way round within a vector.
constexpr int64_t MaxLaneStep = 1 << 16;
/// In vectors. A shorter period ends within too many of them.
constexpr int64_t MinPeriod = 4;
constexpr unsigned MaxUneven = 64;

} // namespace

/// Also requires that no lane on the way there wraps round.
Value *LikelyRow::lastOf(Line Of) {
  if (!Of.Step)
    return Of.First;
  const Type Ty = Of.First->type(), Wrapping = Ty.asUnsigned();
  const Wide Span = Wide{Of.Step} * (Lanes - 1);
  const Interval All = Interval::of(Ty);
  const auto Number = [&](Type In, Wide Exact) {
    return B.constant(In, static_cast<int64_t>(Exact));
  };
  require(Span > 0 ? B.le(Of.First, Number(Ty, All.High - Span))
                   : B.le(Number(Ty, All.Low - Span), Of.First));
  return B.cast(B.add(B.cast(Of.First, Wrapping), Number(Wrapping, Span)), Ty);
}

/// Of a quotient, a remainder, or the low bits that \p Period masks.
std::optional<int64_t> LikelyRow::stepOfPeriodic(const Op &O, Line X,
                                                 Value *Period) {
  const Type Ty = Period->type();
  if (X.Step < 0 || rangeOf(Period).High < Wide{MinPeriod} * Lanes * X.Step)
    return std::nullopt;
  Value *Zero = B.constant(Ty, 0);
  lastOf(X);
  Value *Within =
      B.binary(O.is(OpKind::And) ? OpKind::And : OpKind::Rem, X.First, Period);
  Value *Last = lastOf({Within, X.Step});
  if (O.is(OpKind::And)) {
    Value *Bits = B.cast(Period, Ty.asUnsigned());
    Value *Next = B.add(Bits, B.constant(Bits->type(), 1));
    require(B.eq(B.cast(B.both(Bits, Next), Ty), Zero));
    require(B.le(Last, Period));
  } else {
    require(B.le(Zero, X.First));
    require(B.lt(Last, Period));
  }
  return O.is(OpKind::Div) ? 0 : X.Step;
}

std::optional<int64_t> LikelyRow::stepOf(const Op &O, llvm::ArrayRef<Line> In,
                                         Value *First) {
  if (llvm::none_of(In, std::mem_fn(&Line::Step)))
    return 0;
  const Line X = In.front(), Y = In.back();
  switch (O.Kind) {
  case OpKind::Add:
  case OpKind::Offset:
    return X.Step + Y.Step;
  case OpKind::Sub:
    return X.Step - Y.Step;
  case OpKind::Neg:
    return -X.Step;
  case OpKind::Mul:
    if (const auto Factor = Y.First->asInteger();
        !Y.Step && Factor >= -MaxLaneStep && Factor <= MaxLaneStep)
      return X.Step * *Factor;
    return std::nullopt;
  case OpKind::Cast:
    if (!First->type().isInteger() || X.First->type().isPointer())
      return std::nullopt;
    if (First->type().bits() > X.First->type().bits())
      lastOf(X);
    return X.Step;
  case OpKind::Div:
  case OpKind::Rem:
  case OpKind::And:
    return Y.Step ? std::nullopt : stepOfPeriodic(O, X, Y.First);
  case OpKind::Select:
    if (const Line Then = In[1]; Then.Step != Y.Step) {
      // The arm that moves on is the usual one.
      const bool ThenIsUsual = !Y.Step || (Then.Step && Then.Step > Y.Step);
      require(ThenIsUsual ? X.First : B.negation(X.First));
      return ThenIsUsual ? Then.Step : Y.Step;
    }
    return Y.Step;
  default:
    break;
  }
  if (X.First->type().isPointer())
    return std::nullopt;

  // Two lines cross at most once, so their ends tell of all the lanes between.
  Value *LastX = lastOf(X), *LastY = lastOf(Y);
  switch (O.Kind) {
  case OpKind::Min:
  case OpKind::Max: {
    const bool XIsUsual = !Y.Step || (X.Step && X.Step > Y.Step);
    if (X.Step != Y.Step)
      for (auto [A, Z] : {std::pair{X.First, Y.First}, {LastX, LastY}})
        require(XIsUsual == O.is(OpKind::Min) ? B.le(A, Z) : B.le(Z, A));
    return XIsUsual ? X.Step : Y.Step;
  }
  case OpKind::Lt:
  case OpKind::Le:
    require(B.eq(First, B.binary(O.Kind, LastX, LastY)));
    return 0;
  case OpKind::Eq:
  case OpKind::Ne: {
    Value *Below = B.both(B.lt(X.First, Y.First), B.lt(LastX, LastY));
    require(
        B.either(Below, B.both(B.lt(Y.First, X.First), B.lt(LastY, LastX))));
    return 0;
  }
  default:
    return std::nullopt;
  }
}

std::optional<LikelyRow::Line> LikelyRow::follow(Value *V) {
  const auto Found = Known.find(V);
  const Widened Of = Found == Known.end() ? Widened{V} : Found->second;
  if (Of.isUniform())
    return Line{Of.First, 0};
  if (Of.First) {
    if (!Of.Stride->asInteger())
      return std::nullopt;
    return Line{Of.First, llvm::SignExtend64(Of.Stride->bits(),
                                             Of.Stride->type().bits())};
  }
  const Op *Source = V->definition();
  if (!Source || effectOf(Source->Kind) != Effect::Pure ||
      Source->numBlocks() || Source->is(OpKind::Call) ||
      Uneven.size() > MaxUneven)
    return std::nullopt;
  llvm::SmallVector<Line> In;
  ValueMap Map;
  for (Value *Operand : Source->operands()) {
    const std::optional<Line> Own = lineOf(Operand);
    if (!Own)
      return std::nullopt;
    In.push_back(*Own);
    Map.set(Operand, Own->First);
  }
  Uneven.push_back(Source);
  Value *First = B.clone(*Source, Map)->result();
  if (const std::optional<int64_t> Step = stepOf(*Source, In, First))
    return Line{First, *Step};
  return std::nullopt;
}

std::optional<LikelyRow::Line> LikelyRow::lineOf(Value *V) {
  if (const auto Found = Lines.find(V); Found != Lines.end())
    return Found->second;
  std::optional<Line> Result = follow(V);
  if (Result && Result->Step &&
      (V->type().bytes() < 4 || Result->Step < -MaxLaneStep ||
       Result->Step > MaxLaneStep))
    Result.reset();
  return Lines[V] = Result;
}

} // namespace cuke::passes
