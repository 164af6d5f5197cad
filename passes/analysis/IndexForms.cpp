#include "passes/analysis/IndexForms.h"

#include "llvm/Support/MathExtras.h"

namespace cuke::passes {

static bool isRingOperation(const Op *O) {
  return O && O->result()->type().isInteger() &&
         (O->is(OpKind::Add) || O->is(OpKind::Sub) || O->is(OpKind::Mul));
}

static Polynomial apply(OpKind Kind, const Polynomial &A, const Polynomial &B) {
  return Kind == OpKind::Add ? A + B : Kind == OpKind::Sub ? A - B : A * B;
}

static const Op *arithmeticOf(const Value *V) {
  const Op *Source = V->definition();
  return Source && effectOf(Source->Kind) == Effect::Pure ? Source : nullptr;
}

Polynomial IndexForms::exact(Value *V) {
  if (const auto Found = Exact.find(V); Found != Exact.end())
    return Found->second;
  const Op *Source = arithmeticOf(V);
  const Interval Room = Interval::of(V->type());
  Polynomial Result;
  if (V->asInteger() && rangeOf(V).fits(Scalar::I64)) {
    Result = *V->asInteger();
  } else if (isRingOperation(Source) && V->type().isSigned()) {
    const Polynomial Left = exact(Source->operand(0));
    Result = apply(Source->Kind, Left, exact(Source->operand(1)));
  } else if (Source && Source->is(OpKind::Cast) && keepsValue(*Source)) {
    Result = exact(Source->operand(0));
  } else {
    Result = modular(V);
    if (!Table.rangeOf(Result).within(Room) &&
        !(MayAssume && MayAssume(Result, Room)))
      Result = Table.leaf(V);
  }
  return Exact[V] = Result.isValid() ? Result : Table.leaf(V);
}

Polynomial IndexForms::modular(Value *V) {
  if (const auto Found = Modular.find(V); Found != Modular.end())
    return Found->second;
  const Polynomial Result = computeModular(V);
  return Modular[V] = Result.isValid() ? Result : Table.leaf(V);
}

Polynomial IndexForms::computeModular(Value *V) {
  const Type Ty = V->type();
  if (V->asInteger() && Ty.isInteger())
    return llvm::SignExtend64(V->bits(), Ty.bits());
  const Op *Source = arithmeticOf(V);
  if (!Source || !Ty.isInteger())
    return Table.leaf(V);
  if (isRingOperation(Source)) {
    const Polynomial Left = modular(Source->operand(0));
    return apply(Source->Kind, Left, modular(Source->operand(1)));
  }
  if (Source->is(OpKind::Shl))
    if (const int64_t Shift = Source->operand(1)->asInteger().value_or(-1);
        Shift >= 0 && Shift < Ty.bits() - 1)
      return modular(Source->operand(0)) * (int64_t{1} << Shift);
  // The index of a loop that steps by two, halved.
  if (Source->is(OpKind::Div) && Source->operand(1)->asInteger() > 0) {
    const Polynomial Dividend = exact(Source->operand(0));
    if (Dividend.content() % *Source->operand(1)->asInteger() == 0)
      return Dividend.divide(*Source->operand(1)->asInteger()).first;
  }
  if (Source->is(OpKind::Cast) && Source->operand(0)->type().isInteger()) {
    Value *From = Source->operand(0);
    if (KeepsNarrowArithmetic && From->type().bits() < 64)
      return Table.leaf(From);
    return From->type().bits() < Ty.bits() ? exact(From) : modular(From);
  }
  return Table.leaf(V);
}

/// A flat loop over a grid splits its index only to join it again:
/// (i / n) * n + i % n is i.
Polynomial IndexForms::undoDivisions(Polynomial P) {
  const llvm::SmallVector<Atom> Parts = P.atoms();
  for (const Atom Remainder : Parts)
    for (const Atom Quotient : Parts) {
      const Op *Rem = definedBy(Table[Remainder].Source, OpKind::Rem);
      const Op *Div = definedBy(Table[Quotient].Source, OpKind::Div);
      if (!Rem || !Div || Rem->operands() != Div->operands())
        continue;
      const Polynomial Dividend = exact(Div->operand(0));
      const Polynomial Joined =
          P +
          P.coefficientOf(Remainder) *
              (Dividend - exact(Div->operand(1)) * Polynomial::of(Quotient) -
               Polynomial::of(Remainder));
      if (Joined.isValid() && !Joined.mentions(Quotient))
        P = Joined;
    }
  return P;
}

Polynomial IndexForms::offsetOf(Value *Pointer) {
  const Op *Step = Pointer->definition();
  if (Step && Step->is(OpKind::Buffer))
    return offsetOf(Step->operand(0));
  if (!Step || !Step->is(OpKind::Offset))
    return 0;
  const Polynomial Before = offsetOf(Step->operand(0));
  return undoDivisions(Before + modular(Step->operand(1)));
}

} // namespace cuke::passes
