#include "ir/Builder.h"
#include "passes/simplify/Fold.h"
#include <cmath>

namespace cuke::passes {
namespace {

/// Each costs less than 1 ULP, and the result may be off by 4.
constexpr int64_t MaxRoundings = 4;

/// Of `raiseToHalves`.
int64_t roundingsFor(int64_t Halves) {
  if (Halves < 0)
    return Halves >= -2 ? 1 + roundingsFor(-Halves)
                        : 2 + roundingsFor(-Halves - 2);
  return Halves / 2 + (Halves % 2 ? 1 : -1);
}

/// Unlike sqrt, pow gives no negative zero, and no NaN for minus infinity.
Value *halfPower(Builder &B, Value *X) {
  const auto Infinity = [&](double Sign) {
    return B.function().floating(X->type(), Sign * HUGE_VAL);
  };
  return B.select(B.eq(X, Infinity(-1)), Infinity(1),
                  B.math(MathFn::Fabs, B.math(MathFn::Sqrt, X)));
}

Value *raiseToHalves(Builder &B, Value *X, int64_t Halves) {
  if (Halves == 1 || Halves == 2)
    return Halves == 1 ? halfPower(B, X) : X;
  Value *Factor = Halves % 2 ? B.math(MathFn::Fabs, X) : X;
  if (Halves > 0)
    return B.mul(raiseToHalves(B, X, Halves - 2), Factor);
  const auto Inverse = [&](int64_t Of) {
    return B.binary(OpKind::Div, B.constant(X->type(), 1),
                    raiseToHalves(B, X, Of));
  };
  // The whole power could overflow where its inverse is still above zero.
  return Halves >= -2 ? Inverse(-Halves)
                      : B.binary(OpKind::Div, Inverse(-Halves - 2), Factor);
}

} // namespace

Value *foldPower(Function &F, Op &Pow) {
  Builder B(F, &Pow);
  Value *X = Pow.operand(0);
  const double Twice = 2 * Pow.operand(1)->asFloat().value_or(0);
  // Compilers do this one too, and it is exact.
  if (Twice == 4)
    return B.mul(X, X);
  if (F.Strict || Twice == 0 || !(std::abs(Twice) <= 4 * MaxRoundings) ||
      Twice != std::trunc(Twice))
    return nullptr;
  const auto Halves = static_cast<int64_t>(Twice);
  return roundingsFor(Halves) <= MaxRoundings ? raiseToHalves(B, X, Halves)
                                              : nullptr;
}

} // namespace cuke::passes
