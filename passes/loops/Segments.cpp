#include "passes/loops/Segments.h"

#include "passes/analysis/Alias.h"
#include "passes/loops/Dependences.h"

namespace cuke::passes {

/// \p Bound of \p Of in the row \p Row.
static Value *boundAt(Code &C, const Segments &Of, Value *Bound, Int Row) {
  Rebuilder Copy(C, *Of.Rows);
  Copy.Map.set(indexOf(*Of.Rows), Row);
  return Copy(Bound);
}

bool Segments::isRow(const Op &Loop) const {
  if (!Loop.isCounted() || Loop.parentOp() != Rows)
    return false;
  Atoms Table;
  IndexForms Forms(Table);
  Value *Count = withoutFloor(Loop.operand(0));
  const Op *Span = definedBy(Count, OpKind::Extent);
  const Polynomial Length =
      Span && Span->operand(2)->asInteger() == 1
          ? Forms.exact(Span->operand(1)) - Forms.exact(Span->operand(0))
          : Forms.exact(Count);
  return Length == Table.leaf(High) - Table.leaf(Low);
}

void Segments::loadEnds(Builder B) {
  Code C(B);
  const Int Count = C(Rows->operand(0));
  const auto Load = [&](Value *Bound, Int Row) {
    Value *Any = 0 < Count;
    Value *End = boundAt(C, *this, Bound, Row);
    End->definition()->addOperand(Any);
    return C.B.select(Any, End, C.B.constant(End->type(), 0));
  };
  First = Load(Low, C(0));
  Last = Load(High, Count - 1);
}

Int Segments::entries(Code &C) const {
  return most(C(C.B.cast(Last, Scalar::I64)) - C.B.cast(First, Scalar::I64), 0);
}

Int Segments::entriesBefore(Code &C, Int Row) const {
  return C(C.B.cast(boundAt(C, *this, Low, Row), Scalar::I64)) -
         C.B.cast(First, Scalar::I64);
}

Value *Segments::buildOrderCheck(Builder B, bool Raised) const {
  Code C(B);
  C.B.Loc = {};
  Op *Check =
      C.loop(Code::Serial, C(Rows->operand(0)), B.function().boolean(true),
             [&](Int Row, llvm::ArrayRef<Value *> SoFar) {
               Value *Begin = boundAt(C, *this, Low, Row);
               Value *Rises = C.B.le(Begin, boundAt(C, *this, High, Row));
               return Values{C.B.both(SoFar.front(), Rises)};
             });
  if (Raised) {
    Check->Kind = OpKind::Reduce;
    Check->Attrs.Combiners = {{Combiner::And}};
  } else {
    Check->Attrs.Cold = true;
  }
  return Check->result();
}

std::optional<Segments> findSegments(Op &Loop) {
  if (!containsLoop(Loop.block()))
    return std::nullopt;
  llvm::SmallVector<Op *> Bounds;
  for (Op &O : Loop.block())
    if (O.is(OpKind::Load) && !maskOf(O) && O.result()->type().isInteger() &&
        isArithmetic(addressOf(O), Loop) && !Loop.defines(baseOf(addressOf(O))))
      Bounds.push_back(&O);
  Atoms Table;
  IndexForms Forms(Table);
  for (const Op *Low : Bounds)
    for (const Op *High : Bounds) {
      const Segments Found{&Loop, Low->result(), High->result()};
      if (Low != High && accessedType(*Low) == accessedType(*High) &&
          baseOf(addressOf(*Low)) == baseOf(addressOf(*High)) &&
          llvm::none_of(
              carriedArguments(Loop),
              [&](const Value *V) { return dependsOn(addressOf(*Low), V); }) &&
          strideOf(Table, *Low, Loop) == Forms.offsetOf(addressOf(*High)) -
                                             Forms.offsetOf(addressOf(*Low)) &&
          llvm::any_of(Loop.block(),
                       [&](const Op &O) { return Found.isRow(O); }))
        return Found;
    }
  return std::nullopt;
}

} // namespace cuke::passes
