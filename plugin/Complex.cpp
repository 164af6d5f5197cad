/// `_Complex`, on which std::complex is built, computed as Clang computes it.
#include "plugin/Lifter.h"
#include <cmath>

using namespace clang;

namespace cuke::plugin {

Lifter::Complex Lifter::loadComplex(Value *Address, QualType T) {
  if (!T->isComplexType())
    decline(Cause::Unsupported, "a complex integer");
  const Parts Halves = partsOf(Context, T);
  auto Load = [&](const Part &Half) {
    return load(partAddress(Address, Half),
                Half.Type.withCVRQualifiers(T.getCVRQualifiers()));
  };
  return {Load(Halves[0]), Load(Halves[1])};
}

Value *Lifter::storeComplex(Complex Number, Value *Address, QualType T) {
  if (!Number.Im)
    Number.Im = B.constant(Number.Re->type(), 0);
  const Parts Halves = partsOf(Context, T);
  const QualType Half = Halves[0].Type.withCVRQualifiers(T.getCVRQualifiers());
  store(Number.Re, partAddress(Address, Halves[0]), Half);
  store(Number.Im, partAddress(Address, Halves[1]), Half);
  return Address;
}

Lifter::Complex Lifter::complexOperand(const Expr *E) {
  Value *V = evaluate(E);
  if (!E->getType()->isAnyComplexType())
    return {V, nullptr};
  return loadComplex(V, E->getType());
}

Lifter::Complex Lifter::convertComplex(Complex Number, QualType To) {
  if (const auto *Pair = To->getAs<ComplexType>())
    To = Pair->getElementType();
  return {convert(Number.Re, irType(To)),
          Number.Im ? convert(Number.Im, irType(To)) : nullptr};
}

Lifter::Complex Lifter::complexArithmetic(BinaryOperatorKind Kind, Complex Left,
                                          Complex Right) {
  auto Apply = [&](Value *X, Value *Y) { return arithmetic(Kind, X, Y); };
  if (Kind == BO_Add || Kind == BO_Sub) {
    Value *Re = Apply(Left.Re, Right.Re);
    if (Left.Im)
      return {Re, Right.Im ? Apply(Left.Im, Right.Im) : Left.Im};
    return {Re, Kind == BO_Add ? Right.Im
                               : B.value(OpKind::Neg, Right.Im, Re->type())};
  }
  if (!Right.Im)
    return {Apply(Left.Re, Right.Re), Apply(Left.Im, Right.Re)};
  if (Kind == BO_Mul && !Left.Im)
    return {Apply(Left.Re, Right.Re), Apply(Left.Re, Right.Im)};

  const ir::Values All{Left.Re,
                       Left.Im ? Left.Im : B.constant(Left.Re->type(), 0),
                       Right.Re, Right.Im};
  if (Kind == BO_Div)
    return {B.math(ir::MathFn::CdivRe, All), B.math(ir::MathFn::CdivIm, All)};

  const ir::Values Products{B.mul(Left.Re, Right.Re), B.mul(Left.Im, Right.Im),
                            B.mul(Left.Re, Right.Im), B.mul(Left.Im, Right.Re)};
  Value *Re = B.sub(Products[0], Products[1]);
  Value *Im = B.add(Products[2], Products[3]);
  Value *ReIsNumber = B.eq(Re, Re);
  // Two NaNs may hide an infinity, which the library recovers.
  ir::Op *Product = B.ifElse(
      B.either(ReIsNumber, B.eq(Im, Im)),
      [&](ir::Builder &) { return ir::Values{Re, Im}; },
      [&](ir::Builder &Slow) {
        return ir::Values{Slow.math(ir::MathFn::CmulRe, All),
                          Slow.math(ir::MathFn::CmulIm, All)};
      });
  Product->Attrs.Cold = true;
  return {Product->result(0), Product->result(1)};
}

Lifter::Complex Lifter::complexExponential(Complex Number) {
  const ir::Type Ty = Number.Re->type();
  const auto Below = [&](Value *X, double Limit) {
    return B.lt(B.math(ir::MathFn::Fabs, X), B.function().floating(Ty, Limit));
  };
  // Where nothing overflows or underflows, this is how the library does it.
  Value *IsModerate = Below(Number.Re, Ty.bits() == 32 ? 80 : 700);
  ir::Op *Power = B.ifElse(
      B.both(IsModerate, Below(Number.Im, HUGE_VAL)),
      [&](ir::Builder &Usual) {
        Value *Length = Usual.math(ir::MathFn::Exp, Number.Re);
        return ir::Values{
            Usual.mul(Length, Usual.math(ir::MathFn::Cos, Number.Im)),
            Usual.mul(Length, Usual.math(ir::MathFn::Sin, Number.Im))};
      },
      [&](ir::Builder &Rare) {
        return ir::Values{
            Rare.math(ir::MathFn::CexpRe, {Number.Re, Number.Im}),
            Rare.math(ir::MathFn::CexpIm, {Number.Re, Number.Im})};
      });
  Power->Attrs.Cold = true;
  return {Power->result(0), Power->result(1)};
}

Value *Lifter::complexOperator(const BinaryOperator &E, Value *Into) {
  if (E.isAssignmentOp()) {
    const QualType T = E.getLHS()->getType();
    Complex New = complexOperand(E.getRHS());
    Value *Address = evaluate(E.getLHS());
    if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
      if (!T->isAnyComplexType())
        decline(Cause::Unsupported, "this operator");
      const QualType Computed = Compound->getComputationResultType();
      const Complex Old = convertComplex(loadComplex(Address, T), Computed);
      New = complexArithmetic(
          BinaryOperator::getOpForCompoundAssignment(E.getOpcode()), Old,
          convertComplex(New, Computed));
    }
    return storeComplex(convertComplex(New, T), Address, T);
  }
  const Complex Left = complexOperand(E.getLHS());
  const Complex Right = complexOperand(E.getRHS());
  if (!E.isEqualityOp())
    return storeComplex(complexArithmetic(E.getOpcode(), Left, Right), Into,
                        E.getType());
  Value *Zero = B.constant(Left.Re->type(), 0);
  Value *SameRe = B.eq(Left.Re, Right.Re);
  Value *Same = B.both(
      SameRe, B.eq(Left.Im ? Left.Im : Zero, Right.Im ? Right.Im : Zero));
  return E.getOpcode() == BO_EQ ? Same : B.negation(Same);
}

} // namespace cuke::plugin
