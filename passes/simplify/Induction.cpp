#include "passes/simplify/Induction.h"

#include "passes/analysis/Interval.h"
#include "llvm/Support/MathExtras.h"

namespace cuke::passes {

std::optional<Induction> Induction::of(const Op &Loop, unsigned Slot) {
  const Value *Argument = Loop.block().argument(Slot + Loop.isCounted());
  const Type Ty = Argument->type();
  if (Ty.isVector() || !(Ty.isInteger() || Ty.isPointer()))
    return std::nullopt;
  Induction Result;
  Result.Wraps = Ty.isInteger() && !Ty.isSigned();
  for (const Value *At = backEdge(Loop).operand(Slot); At != Argument;) {
    const Op *Step = At->definition();
    if (!Step || !Loop.contains(Step))
      return std::nullopt;
    if (Step->is(OpKind::Cast)) {
      At = Step->operand(0);
      Result.Wraps |= !keepsValue(*Step) || !At->type().isSigned();
      if (!Ty.isInteger() || !At->type().isInteger() ||
          At->type().bits() < Ty.bits())
        return std::nullopt;
      continue;
    }
    if (!Step->is(OpKind::Add) && !Step->is(OpKind::Sub) &&
        !Step->is(OpKind::Offset))
      return std::nullopt;
    const bool Swapped =
        Step->is(OpKind::Add) && Loop.defines(Step->operand(1));
    Value *Term = Step->operand(Swapped ? 0 : 1);
    if (Loop.defines(Term))
      return std::nullopt;
    Result.Terms.emplace_back(Term, Step->is(OpKind::Sub));
    At = Step->operand(Swapped ? 1 : 0);
  }
  if (Result.Terms.empty())
    return std::nullopt;
  return Result;
}

std::optional<int64_t> Induction::constantStep() const {
  uint64_t Sum = 0;
  for (const auto &[Term, Subtracted] : Terms) {
    if (!Term->asInteger())
      return std::nullopt;
    // Adding the largest unsigned value is how a counter goes down.
    const uint64_t Bits = llvm::SignExtend64(Term->bits(), Term->type().bits());
    Sum += Subtracted ? 0 - Bits : Bits;
  }
  return static_cast<int64_t>(Sum);
}

Value *Induction::buildStep(Builder &B) const {
  if (const std::optional<int64_t> Step = constantStep())
    return B.i64(*Step);
  Value *Sum = B.i64(0);
  for (const auto &[Term, Subtracted] : Terms)
    Sum = B.binary(Subtracted ? OpKind::Sub : OpKind::Add, Sum,
                   B.cast(Term, Scalar::I64));
  return Sum;
}

Value *Induction::buildValue(Builder &B, Value *Initial, Value *Count) const {
  const Type Ty = Initial->type();
  Value *Step = buildStep(B);
  if (Ty.isPointer())
    return B.offset(Initial, B.mul(Count, Step));
  // A 64-bit product may overflow where the running sum would not have.
  const bool Modular =
      Wraps || (Ty.bits() == 64 && constantStep() != 1 && constantStep() != -1);
  const Type Wide = Modular ? Scalar::U64 : Scalar::I64;
  return B.cast(B.add(B.cast(Initial, Wide),
                      B.mul(B.cast(Count, Wide), B.cast(Step, Wide))),
                Ty, /*Exact=*/!Modular);
}

} // namespace cuke::passes
