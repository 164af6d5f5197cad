#include "passes/cpu/Cost.h"
#include "passes/cpu/Widen.h"
#include "passes/raise/Runs.h"
#include "llvm/ADT/bit.h"
#include <cmath>
#include <limits>

namespace cuke::passes {
namespace {

/// Past this, the library's pow is as fast as multiplying.
constexpr double MaxWholeExponent = 64;

Value *negated(Builder &B, Value *X) {
  return B.value(OpKind::Neg, X, X->type());
}

/// The magnitude of \p X, with the sign of \p Signed if there is one.
Value *withSignOf(Builder &B, Value *X, Value *Signed = nullptr) {
  const Type Bits = X->type().asUnsigned();
  const auto Sign = static_cast<int64_t>(uint64_t{1} << (Bits.bits() - 1));
  const auto Keep = [&](Value *From, int64_t Wanted) {
    Value *Raw = B.value(OpKind::Bitcast, From, Bits);
    return B.both(Raw, B.constant(Bits, Wanted));
  };
  Value *Result = Keep(X, ~Sign);
  if (Signed)
    Result = B.either(Result, Keep(Signed, Sign));
  return B.value(OpKind::Bitcast, Result, X->type());
}

/// Compilers make one instruction of the lanes, where there is one.
Value *mathByLane(Builder &B, MathFn Callee, const Values &Operands) {
  const Type Ty = Operands.front()->type();
  Values Results;
  for (unsigned Lane = 0; Lane < Ty.Lanes; ++Lane) {
    Values Scalars;
    for (Value *Operand : Operands)
      Scalars.push_back(B.lane(Operand, Lane));
    Results.push_back(B.math(Callee, Scalars));
  }
  return B.value(OpKind::Pack, Results, Ty);
}

/// \p Result if all lanes are usual, and otherwise the library's.
Value *orFromLibrary(Builder &B, Value *IsUsual, Value *Result, MathFn Callee,
                     const Values &Operands) {
  Op *If = B.ifElse(
      B.negation(B.value(OpKind::Any, B.negation(IsUsual), Scalar::Bool)),
      [&](Builder &) { return Values{Result}; },
      [&](Builder &Rare) { return Values{Rare.math(Callee, Operands)}; });
  If->Attrs.Cold = true;
  return If->result();
}

/// Squares and multiplies, and keeps what each product lost by rounding.
Value *wholePower(Builder &B, Value *X, int Exponent) {
  const Type Ty = X->type();
  struct Split {
    Value *High, *Low = nullptr;
  };
  const auto Fused = [&](Value *Left, Value *Right, Value *Plus) {
    return B.math(MathFn::Fma, {Left, Right, Plus});
  };
  const auto Times = [&](Split Left, Split Right) {
    Value *High = B.mul(Left.High, Right.High);
    Value *Low = Fused(Left.High, Right.High, negated(B, High));
    if (Right.Low)
      Low = Fused(Left.High, Right.Low, Low);
    return Split{High, Left.Low ? Fused(Left.Low, Right.High, Low) : Low};
  };
  Split Base{X};
  if (Exponent < 0) {
    Value *One = B.constant(Ty, 1);
    Base.High = B.binary(OpKind::Div, One, X);
    Base.Low = B.mul(Fused(negated(B, Base.High), X, One), Base.High);
  }
  Split Power = Base;
  const unsigned Count = std::abs(Exponent);
  for (unsigned Bit = llvm::bit_floor(Count) / 2; Bit; Bit /= 2) {
    Power = Times(Power, Power);
    if (Count & Bit)
      Power = Times(Power, Base);
  }
  // Beyond these, the correction may be flushed to zero or come too late.
  const double Largest = Ty.bits() == 32 ? 0x1p96 : 0x1p960;
  const auto Number = [&](double Given) {
    return B.splat(B.function().floating(Ty.scalar(), Given), Ty.Lanes);
  };
  Value *Size = withSignOf(B, Power.High), *IsZero = B.eq(X, Number(0));
  Value *IsNotTiny = B.either(IsZero, B.lt(Number(1 / Largest), Size));
  return orFromLibrary(
      B, B.both(IsNotTiny, B.lt(Size, Number(Largest))),
      B.select(IsZero, Power.High, B.add(Power.High, Power.Low)), MathFn::Pow,
      {X, Number(Exponent)});
}

/// Exact, as long as the quotient is a whole number with digits to spare.
Value *floatRemainder(Builder &B, Value *X, Value *Y) {
  const Type Ty = X->type();
  const int Digits = Ty.bits() == 32 ? std::numeric_limits<float>::digits
                                     : std::numeric_limits<double>::digits;
  Value *Dividend = withSignOf(B, X), *Divisor = withSignOf(B, Y);
  Value *Quotient = B.binary(OpKind::Div, Dividend, Divisor);
  Value *Whole = mathByLane(B, MathFn::Trunc, {Quotient});
  Value *Rest = B.math(MathFn::Fma, {negated(B, Whole), Divisor, Dividend});
  // Under -ffast-math, the quotient may be further off than by rounding.
  Value *IsUsual =
      B.both(B.lt(Quotient, B.constant(Ty, int64_t{1} << (Digits - 1))),
             B.lt(withSignOf(B, Rest), Divisor));
  // It may have been rounded up to a whole number.
  Value *IsOver = B.lt(Rest, B.constant(Ty, 0));
  Value *Right = B.select(IsOver, B.add(Rest, Divisor), Rest);
  return orFromLibrary(B, IsUsual, withSignOf(B, Right, X), MathFn::Fmod,
                       {X, Y});
}

} // namespace

Value *Widener::widenMath(const Op &O, Values Operands, Value *Mask) {
  const MathFn Callee = O.Attrs.Callee;
  const MathClass Class = infoOf(Callee).Class;
  const Type Ty = Operands.front()->type();
  if (B.function().Strict && maySetErrno(Callee))
    fail("the kernel is strict, which rules out a vector version of '" +
             infoOf(Callee).Name.str() + "'",
         "remove [[cuke::strict]] to allow that");
  if (Failure)
    return Operands.front();

  if (Callee == MathFn::Fmin || Callee == MathFn::Fmax)
    return buildFloatExtremum(B, Callee == MathFn::Fmin, Operands[0],
                              Operands[1]);
  if (Callee == MathFn::Fabs || Callee == MathFn::Copysign)
    return withSignOf(B, Operands[0],
                      Callee == MathFn::Copysign ? Operands[1] : nullptr);
  const unsigned Bytes = Ty.bytes() * Ty.Lanes;
  const bool HasFma = !Portable && Bytes > VectorWidths[0];
  if (Callee == MathFn::Sqrt || (Callee == MathFn::Fma && HasFma))
    return B.math(Callee, Operands);
  if (Class == MathClass::Exact || Class == MathClass::Bits)
    return mathByLane(B, Callee, Operands);

  // What the program does not ask for is often out of the function's domain,
  // where the library is many times slower.
  if (Mask && Callee != MathFn::Exp) {
    Value *Tame =
        B.function().floating(Ty.scalar(), Callee == MathFn::Acosh ? 2 : 0.5);
    for (Value *&Operand : Operands)
      if (Operand->type() == Ty)
        Operand = B.select(Mask, Operand, B.splat(Tame, Ty.Lanes));
  }
  if (Callee == MathFn::Pow && HasFma)
    if (const double Exponent = O.operand(1)->asFloat().value_or(0);
        Exponent == std::trunc(Exponent) && std::abs(Exponent) > 1 &&
        std::abs(Exponent) <= MaxWholeExponent)
      return wholePower(B, Operands[0], static_cast<int>(Exponent));
  if (Callee == MathFn::Fmod && HasFma)
    return floatRemainder(B, Operands[0], Operands[1]);
  // The library's vectors are whole registers.
  return (Class == MathClass::Vector ? Bytes < VectorWidths[0] : Portable)
             ? mathByLane(B, Callee, Operands)
             : B.math(Callee, Operands);
}

} // namespace cuke::passes
