#include "passes/analysis/Domain.h"

namespace cuke::passes {

/// Keeps the cost of bounds and of isl in check.
static constexpr unsigned MaxFacts = 48;

void Domain::addNonNegative(const Polynomial &P, Atoms &Table,
                            IndexForms &Forms) {
  if (!P.isValid() || NonNegative.size() >= MaxFacts ||
      llvm::is_contained(NonNegative, P))
    return;
  // i < min(a, b) is two affine facts.
  for (const Atom A : P.atoms()) {
    const int64_t Factor = P.coefficientOf(A).asConstant().value_or(0);
    const Op *Extremum =
        definedBy(Table[A].Source, Factor > 0 ? OpKind::Min : OpKind::Max);
    if (Factor == 0 || !Extremum)
      continue;
    for (Value *Operand : Extremum->operands())
      addNonNegative(P + (Forms.exact(Operand) - Polynomial::of(A)) * Factor,
                     Table, Forms);
    return;
  }
  NonNegative.push_back(P);
}

void Domain::addNonZero(const Polynomial &P) {
  if (!P.isValid() || NonZero.size() >= MaxFacts / 8)
    return;
  // i != 0 at the edge of i's range moves the edge.
  for (Polynomial &Fact : NonNegative)
    if (Fact == P || Fact == -P) {
      Fact = Fact - 1;
      return;
    }
  NonZero.push_back(P);
}

void Domain::enterLoop(const Op &Loop, Atoms &Table, IndexForms &Forms) {
  const Polynomial Index = Table.leaf(Loop.block().argument(0));
  NonNegative.push_back(Index);
  Values Counts{Loop.operand(0)};
  while (!Counts.empty()) {
    Value *Count = Counts.pop_back_val();
    const Op *Extent = definedBy(Count, OpKind::Extent);
    if (const Op *Min = definedBy(Count, OpKind::Min)) {
      llvm::append_range(Counts, Min->operands());
    } else if (Extent && Extent->operand(2)->asInteger() > 0) {
      const Polynomial Low = Forms.exact(Extent->operand(0));
      const Polynomial Room = Forms.exact(Extent->operand(1)) - 1 - Low -
                              Index * Forms.exact(Extent->operand(2));
      addNonNegative(Room, Table, Forms);
      // Addresses count from a clamped start as a whole, not from its arms.
      if (Room.isValid() && !llvm::is_contained(NonNegative, Room) &&
          llvm::any_of(Low.atoms(), [&](Atom A) {
            return definedBy(Table[A].Source, OpKind::Max);
          }))
        NonNegative.push_back(Room);
    } else {
      addNonNegative(Forms.exact(Count) - 1 - Index, Table, Forms);
    }
  }
}

bool Domain::assume(Value *Condition, bool Truth, Atoms &Table) {
  const Op *Test = Condition->definition();
  if (!Test)
    return Condition->isConstant();
  if (Test->is(OpKind::Not))
    return assume(Test->operand(0), !Truth, Table);
  if (Test->is(Truth ? OpKind::And : OpKind::Or)) {
    const bool Left = assume(Test->operand(0), Truth, Table);
    return assume(Test->operand(1), Truth, Table) && Left;
  }
  if (!llvm::is_contained({OpKind::Eq, OpKind::Ne, OpKind::Lt, OpKind::Le},
                          Test->Kind) ||
      !Test->operand(0)->type().isInteger())
    return false;

  // Wrapping is often the very point of a test, so nothing is assumed.
  IndexForms Forms(Table);
  const Polynomial Left = Forms.exact(Test->operand(0));
  const Polynomial Gap = Forms.exact(Test->operand(1)) - Left;
  if (Test->is(OpKind::Lt) || Test->is(OpKind::Le)) {
    const Polynomial Slack = Gap - (Test->is(OpKind::Lt) ? 1 : 0);
    addNonNegative(Truth ? Slack : -Slack - 1, Table, Forms);
  } else if (Test->is(OpKind::Eq) == Truth) {
    addNonNegative(Gap, Table, Forms);
    addNonNegative(-Gap, Table, Forms);
  } else {
    addNonZero(Gap);
  }
  return llvm::all_of(Gap.atoms(), [&](Atom A) {
    return Table[A].Source->argumentOf() || Table.depthOf(A) == 0;
  });
}

} // namespace cuke::passes
