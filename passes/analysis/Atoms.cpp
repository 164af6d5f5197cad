#include "passes/analysis/Atoms.h"

namespace cuke::passes {

Polynomial Atoms::leaf(Value *V) {
  const auto [Entry, IsNew] = Leaves.try_emplace(V, Table.size());
  if (IsNew)
    Table.push_back({Leaf, V});
  return Polynomial::of(Entry->second);
}

Polynomial Atoms::function(Kind Is, const Polynomial &A, const Polynomial &B) {
  if (!A.isValid() || !B.isValid())
    return A + B;
  const auto Found = llvm::find_if(Table, [&](const Meaning &Old) {
    return Old.Is == Is && Old.Left == A && Old.Right == B;
  });
  const Atom Number = Found - Table.begin();
  if (Found == Table.end()) {
    const Interval Left = rangeOf(A), Right = rangeOf(B);
    Table.push_back({Is, nullptr, A, B,
                     Is == Maximum ? Interval{std::max(Left.Low, Right.Low),
                                              std::max(Left.High, Right.High)}
                                   : Interval{std::min<Wide>(Left.Low, 0),
                                              std::max<Wide>(Left.High, 0)}});
  }
  return Polynomial::of(Number);
}

Polynomial Atoms::min(const Polynomial &A, const Polynomial &B) {
  return -max(-A, -B);
}

Polynomial Atoms::max(const Polynomial &A, const Polynomial &B) {
  const Polynomial Excess = A - B;
  const Interval Range = rangeOf(Excess);
  if (Range.Low >= 0)
    return A;
  if (Range.High <= 0)
    return B;
  // As B + max(excess, 0), so that bounds which differ by a constant share an
  // atom, and so can be compared in turn.
  return B + function(Maximum, Excess, 0);
}

Polynomial Atoms::quotient(const Polynomial &A, const Polynomial &B) {
  if (const std::optional<int64_t> Divisor = B.asConstant()) {
    if (*Divisor <= 1)
      return A;
    if (const std::optional<int64_t> Dividend = A.asConstant())
      return *Dividend / *Divisor;
    if (A.content() % *Divisor == 0)
      return A.divide(B).first;
  }
  return function(Quotient, A, B);
}

bool Atoms::varies(Atom A, const Op &Scope) const {
  const Meaning &Of = Table[A];
  return Of.Is == Leaf ? Scope.defines(Of.Source)
                       : varies(Of.Left, Scope) || varies(Of.Right, Scope);
}

bool Atoms::varies(const Polynomial &P, const Op &Scope) const {
  return llvm::any_of(P.atoms(), [&](Atom A) { return varies(A, Scope); });
}

unsigned Atoms::depthOf(Atom A) const {
  const Meaning &Of = Table[A];
  unsigned Depth = 0;
  if (Of.Is != Leaf) {
    for (const Polynomial *Part : {&Of.Left, &Of.Right})
      for (const Atom Inner : Part->atoms())
        Depth = std::max(Depth, depthOf(Inner));
  } else if (const Block *Home = Of.Source->block()) {
    for (const Op *Outer = Home->parent(); Outer; Outer = Outer->parentOp())
      Depth += Outer->isLoop();
  }
  return Depth;
}

Interval Atoms::rangeOf(Atom A) const {
  const Meaning &Of = Table[A];
  return Of.Is == Leaf ? passes::rangeOf(Of.Source) : Of.Range;
}

Interval Atoms::rangeOf(const Polynomial &P) const {
  if (!P.isValid())
    return Interval::of(Scalar::I64) * Interval::of(Scalar::I64);
  Interval Sum;
  for (const auto &[Product, Coefficient] : P.terms()) {
    Interval Term{Coefficient, Coefficient};
    for (const Atom A : Product)
      Term = Term * rangeOf(A);
    Sum = Sum + Term;
  }
  return Sum;
}

std::optional<int64_t> likelyValueOf(const Atoms &Table, const Polynomial &P) {
  Polynomial Sum;
  for (const auto &[Product, Coefficient] : P.terms()) {
    if (!llvm::all_of(Product, [&](Atom A) {
          return Table[A].Source &&
                 definedBy(Table[A].Source, OpKind::UsuallyOne);
        }))
      return std::nullopt;
    Sum = Sum + Coefficient;
  }
  return P.isValid() ? Sum.asConstant() : std::nullopt;
}

} // namespace cuke::passes
