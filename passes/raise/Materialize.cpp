#include "passes/raise/Materialize.h"

#include "passes/analysis/Alias.h"

namespace cuke::passes {

Materializer::Number Materializer::combine(OpKind Kind, Number Left,
                                           Number Right) {
  const bool Adds = Kind == OpKind::Add;
  Interval Range = Adds ? Left.Range + Right.Range : Left.Range * Right.Range;
  if (!Range.fits(Scalar::I64)) {
    Range = Interval::of(Scalar::I64);
    if (Checked)
      Overflows.push_back(
          B.binary(Adds ? OpKind::AddOverflows : OpKind::MulOverflows,
                   Left.Result, Right.Result));
  }
  return {B.binary(Kind, Left.Result, Right.Result), Range};
}

Materializer::Number Materializer::atom(Atom A) {
  if (const auto Found = Built.find(A); Found != Built.end())
    return Found->second;
  const Atoms::Meaning &Of = Table[A];
  Number Result{nullptr, Table.rangeOf(A)};
  if (Of.Is == Atoms::Leaf) {
    Result.Result = B.cast(Of.Source, Scalar::I64);
    if (Checked && !Result.Range.fits(Scalar::I64))
      Overflows.push_back(B.lt(Result.Result, B.i64(0)));
  } else {
    Value *Left = build(Of.Left), *Right = build(Of.Right);
    Result.Result = Of.Is == Atoms::Maximum
                        ? B.binary(OpKind::Max, Left, Right)
                        : B.binary(OpKind::Div, Left,
                                   B.binary(OpKind::Max, Right, B.i64(1)));
  }
  if (!Result.Range.fits(Scalar::I64))
    Result.Range = Interval::of(Scalar::I64);
  return Built[A] = Result;
}

Materializer::Number Materializer::sum(const Polynomial &P) {
  if (!P.isValid()) {
    assert(Checked && "only a check can do without its value");
    Overflows.push_back(B.function().boolean(true));
    return constant(0);
  }
  const auto ByDepth = [&](Atom A, Atom B) {
    return Table.depthOf(A) < Table.depthOf(B);
  };
  // Each term is filed under its innermost atom, which is factored out.
  const llvm::SmallVector<Atom> All = P.atoms();
  if (All.empty())
    return constant(P.constantTerm());
  const Atom Inner = *llvm::max_element(llvm::reverse(All), ByDepth);
  const auto [Factor, Rest] = P.divide(Polynomial::of(Inner));
  const Number Own = atom(Inner);
  const Number Term =
      Factor == 1 ? Own : combine(OpKind::Mul, Own, sum(Factor));
  return Rest == 0 ? Term : combine(OpKind::Add, sum(Rest), Term);
}

Value *Materializer::build(const Clause &Ways) {
  Value *Any = B.function().boolean(false);
  for (const Polynomial &Way : Ways)
    Any = B.either(Any, B.le(B.i64(0), build(Way)));
  return Any;
}

Value *Materializer::buildAddress(Value *Base, const Polynomial &Offset) {
  Value *Stem = B.offset(Base, build(Offset - Offset.constantTerm()));
  return B.offset(Stem, B.i64(Offset.constantTerm()));
}

Value *Materializer::noOverflow() {
  Value *Any = B.function().boolean(false);
  for (Value *Overflow : Overflows)
    Any = B.either(Any, Overflow);
  return B.negation(Any);
}

Value *buildOffsetFromBase(Builder &B, Value *Pointer) {
  Value *Sum = B.i64(0);
  for (const Value *Base = baseOf(Pointer); Pointer != Base;
       Pointer = Pointer->definition()->operand(0))
    if (const Op *Step = definedBy(Pointer, OpKind::Offset))
      Sum = B.add(Sum, Step->operand(1));
  return Sum;
}

} // namespace cuke::passes
