#include "passes/analysis/Bounds.h"

namespace cuke::passes {

/// A type's own range is a useful bound only if it is this small. A wider one
/// would reach far past a table, and seem to overlap its neighbours.
static constexpr int64_t SmallRange = 255;

Bounds::Bound Bounds::smaller(const Bound &A, const Bound &B) {
  return A && B ? Table.min(*A, *B) : A ? A : B;
}

Bounds::Bound Bounds::larger(const Bound &A, const Bound &B) {
  return A && B ? Bound(Table.max(*A, *B)) : std::nullopt;
}

/// Atoms are eliminated from the inside out: a loop's index after the values
/// computed in its body, and before those that bound it.
std::optional<Atom> Bounds::innermostAtom(const Polynomial &P) const {
  const auto Rank = [&](Atom A) {
    return std::tuple(Table.depthOf(A), !loopOfIndex(Table[A].Source), A);
  };
  std::optional<Atom> Best;
  for (const Atom A : P.atoms())
    if (Table.varies(A, Scope) && (!Best || Rank(A) > Rank(*Best)))
      Best = A;
  return Best;
}

Bounds::Bound Bounds::lower(const Polynomial &P) {
  const Bound Negated = upper(-P);
  return Negated ? Bound(-*Negated) : std::nullopt;
}

Bounds::Bound Bounds::upper(const Polynomial &P) {
  if (!P.isValid() || StepsLeft == 0)
    return std::nullopt;
  const std::optional<Atom> Inner = innermostAtom(P);
  if (!Inner)
    return P;
  --StepsLeft;

  const Polynomial Coefficient = P.coefficientOf(*Inner);
  Bound Best;
  if (const std::optional<int64_t> Factor = Coefficient.asConstant()) {
    const Polynomial Rest = P - Polynomial::of(*Inner) * *Factor;
    for (const Polynomial &Fact : Facts.NonNegative)
      if (Fact.mentions(*Inner) && innermostAtom(Fact) == Inner)
        Best = smaller(Best, upperByFact(Fact, *Inner, *Factor, Rest));
    if (!loopOfIndex(Table[*Inner].Source))
      Best = smaller(Best, upperByMeaning(Table[*Inner].Source, *Factor, Rest));
  } else {
    Best = upperOfProduct(P, Coefficient);
  }
  return Best && Best->isValid() ? Best : std::nullopt;
}

/// P is stride * subscript + rest. The subscript is bounded as a whole, since
/// that is how facts speak of it.
Bounds::Bound Bounds::upperOfProduct(const Polynomial &P,
                                     const Polynomial &Coefficient) {
  if (!Coefficient.isValid())
    return std::nullopt;
  const Polynomial Stride = Coefficient.primitive();
  const auto [Subscript, Rest] = P.divide(Stride);
  const Bound Strides[] = {lower(Stride), upper(Stride)};
  const Bound Subscripts[] = {lower(Subscript), upper(Subscript)};
  const Bound Others = upper(Rest);
  if (!Strides[0] || !Strides[1] || !Subscripts[0] || !Subscripts[1] || !Others)
    return std::nullopt;
  const auto AtStride = [&](const Polynomial &Value) {
    return Table.rangeOf(Value).Low >= 0
               ? Value * *Subscripts[1]
               : Table.max(Value * *Subscripts[1], Value * *Subscripts[0]);
  };
  return Table.max(AtStride(*Strides[0]), AtStride(*Strides[1])) + *Others;
}

Bounds::Bound Bounds::upperByFact(const Polynomial &Fact, Atom A,
                                  int64_t Factor, const Polynomial &Rest) {
  const int64_t Weight = Fact.coefficientOf(A).asConstant().value_or(0);
  if (Weight == 0 || (Weight > 0) == (Factor > 0))
    return std::nullopt;
  // Factor * A <= |Factor| * (Slack / |Weight|)
  Bound Slack = Fact - Polynomial::of(A) * Weight;
  if (Table.varies(*Slack, Scope)) {
    if (Factor % Weight == 0)
      return upper(*Slack * std::abs(Factor / Weight) + Rest);
    Slack = upper(*Slack);
  }
  if (!Slack)
    return std::nullopt;
  return upper(Table.quotient(*Slack, std::abs(Weight)) * std::abs(Factor) +
               Rest);
}

/// An arm counts only where it is chosen: `i == 0 ? 0 : i - 1` is never -1.
Bounds::Bound Bounds::upperOfArm(const Op &Select, bool Chosen, int64_t Factor,
                                 const Polynomial &Rest) {
  Domain There = Facts;
  There.assume(Select.operand(0), Chosen, Table);
  Bounds Within(Table, There, Scope);
  Within.StepsLeft = StepsLeft;
  const auto NeverWraps = [&](const Polynomial &P, Interval Room) {
    const Bound Least = Within.lower(P);
    return Least && Table.rangeOf(*Least).Low >= Room.Low &&
           Table.rangeOf(P).High <= Room.High;
  };
  const Polynomial Arm =
      IndexForms(Table, NeverWraps).exact(Select.operand(Chosen ? 1 : 2));
  const Bound Result = Within.upper(Arm * Factor + Rest);
  StepsLeft = Within.StepsLeft;
  return Result;
}

Bounds::Bound Bounds::upperByMeaning(Value *V, int64_t Factor,
                                     const Polynomial &Rest) {
  const Op *Source = V->definition();
  const auto With = [&](unsigned Operand) {
    return upper(IndexForms(Table).exact(Source->operand(Operand)) * Factor +
                 Rest);
  };
  Bound Best;
  if (definedBy(V, OpKind::Select)) {
    const Bound First = upperOfArm(*Source, true, Factor, Rest);
    Best = larger(First, upperOfArm(*Source, false, Factor, Rest));
  } else if (definedBy(V, OpKind::Min) || definedBy(V, OpKind::Max)) {
    const Bound First = With(0), Second = With(1);
    Best = Source->is(OpKind::Min) == (Factor > 0) ? smaller(First, Second)
                                                   : larger(First, Second);
  }
  if (Best)
    return Best;
  const Bound Limit = limitOf(V, Factor > 0);
  return Limit ? upper(*Limit * Factor + Rest) : std::nullopt;
}

/// A bound on \p V alone.
Bounds::Bound Bounds::limitOf(Value *V, bool Upper) {
  const Interval Range = rangeOf(V);
  const Op *Source = V->definition();
  const auto Operand = [&](unsigned Index) {
    return IndexForms(Table).exact(Source->operand(Index));
  };
  const auto Side = [&](const Polynomial &P) {
    return Upper ? upper(P) : lower(P);
  };
  const auto Size = [&](const Bound &B) {
    return B ? Bound(Table.max(*B, -*B)) : std::nullopt;
  };

  Bound Best;
  if (definedBy(V, OpKind::Rem) && !Scope.defines(Source->operand(1))) {
    const Polynomial Largest = *Size(Operand(1)) - 1;
    const Bound Dividend = Side(Operand(0));
    if (Upper)
      Best = smaller(larger(Dividend, 0), Largest);
    else if (Range.Low < 0)
      Best = Dividend ? Table.max(Table.min(*Dividend, 0), -Largest) : -Largest;
  } else if (definedBy(V, OpKind::Div) && !Scope.defines(Source->operand(1))) {
    const Polynomial Divisor = Operand(1);
    if (Table.rangeOf(Divisor).Low >= 0) {
      if (const Bound Dividend = Side(Operand(0)))
        Best = Table.quotient(*Dividend, Divisor);
    } else if (const Bound Least = lower(Operand(0)),
               Largest = larger(Size(Least), Size(upper(Operand(0))));
               Least && Largest) {
      const Polynomial Reach = Table.quotient(*Largest, *Size(Divisor));
      // The quotient is negative only if an operand is.
      const Polynomial Signs = Table.min(Divisor, *Least);
      Best = Upper ? Reach : Reach * Table.max(Table.min(Signs, 0), -1);
    }
  } else if (definedBy(V, OpKind::Shr) && Upper &&
             Source->operand(1)->asInteger().value_or(64) < 32 &&
             rangeOf(Source->operand(1)).within({0, V->type().bits() - 1})) {
    if (const Bound Dividend = upper(Operand(0)))
      Best =
          Table.quotient(*Dividend, int64_t{1} << Source->operand(1)->bits());
  } else if (definedBy(V, OpKind::And) && Upper) {
    for (const unsigned Index : {0, 1})
      if (rangeOf(Source->operand(Index)).Low >= 0)
        Best = smaller(Best, upper(Operand(Index)));
  }
  const Wide Edge = Upper ? Range.High : Range.Low;
  if (!Best && Edge >= -SmallRange && Edge <= SmallRange)
    return static_cast<int64_t>(Edge);
  return Best;
}

} // namespace cuke::passes
