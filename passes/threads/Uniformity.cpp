#include "passes/threads/Uniformity.h"

#include "passes/analysis/IndexForms.h"

namespace cuke::passes {

Value *conditionOf(const Op &Control) {
  return (Control.is(OpKind::While) ? Control.block().yield() : Control)
      .operand(0);
}

static bool rowsAreWholeWarps(const Grid &Shape) {
  return Shape.threadsAlong(0)->asInteger().value_or(1) % WarpSize == 0;
}

Uniformity::Uniformity(const Grid &Shape, Role Among)
    : Shape(Shape), ForWarps(Among == Role::Warps), MayLock(Shape.mayLock()) {
  if (Shape.Threads.is(OpKind::Threads))
    for (const unsigned Axis : {0, 1, 2})
      mark(Shape.threadIndex(Axis),
           Axis == 0 || !ForWarps || !rowsAreWholeWarps(Shape));
  for (const Op *Position : collect(Shape.body(), OpKind::Position))
    mark(Position->result(), Position->Attrs.Integers[0] >= 3);
  for (size_t Before = 0; Before != Varying.size();) {
    Before = Varying.size();
    for (Op &O : Shape.body())
      visit(O);
  }
}

void Uniformity::mark(const Value *V, bool Varies) {
  if (Varies)
    Varying.insert(V);
}

bool Uniformity::diverges(const Op &Control) const {
  return varies(conditionOf(Control));
}

bool Uniformity::allReach(const Op &O) const {
  const Op &Outer = *O.parentOp();
  return &Outer == &Shape.Threads || (!diverges(Outer) && allReach(Outer));
}

bool Uniformity::isSameForAll(Op &O) const {
  const auto Varies = [&](const Value *V) { return varies(V); };
  return !hasSideEffects(O) && llvm::none_of(O.operands(), Varies) &&
         llvm::none_of(O.results(), Varies) &&
         llvm::none_of(capturesOf(O), Varies);
}

/// R, if \p V is `Slope * x + R` and a multiple of 32 that a warp agrees on.
std::optional<int64_t> Uniformity::phaseOf(Value *V, int64_t Slope) const {
  Atoms Table;
  const Polynomial Rest =
      IndexForms(Table).modular(V) - Table.leaf(Shape.threadIndex(0)) * Slope;
  if (!Rest.isValid() || (Rest - Rest.constantTerm()).content() % WarpSize ||
      llvm::any_of(Rest.atoms(),
                   [&](Atom A) { return varies(Table[A].Source); }))
    return std::nullopt;
  return Rest.constantTerm() & (WarpSize - 1);
}

/// Finds `x / 32` and `x < 64`.
bool Uniformity::staysInWarp(const Op &O) const {
  if (O.is(OpKind::Vote) || O.is(OpKind::Tally))
    return true;
  if (!rowsAreWholeWarps(Shape) || O.operands().size() != 2 ||
      !O.operand(0)->type().isInteger())
    return false;
  Value *A = O.operand(0), *B = O.operand(1);
  const int64_t Number = B->asInteger().value_or(1);
  switch (O.Kind) {
  case OpKind::Div:
    return Number % WarpSize == 0 && rangeOf(A).Low >= 0 && phaseOf(A, 1) == 0;
  case OpKind::Shr:
    return Number >= 5 && Number < A->type().bits() && phaseOf(A, 1) == 0;
  case OpKind::And:
    return Number % WarpSize == 0 && phaseOf(A, 1) == 0;
  case OpKind::Lt:
  case OpKind::Le: {
    const int64_t Edge = O.is(OpKind::Lt) ? 0 : WarpSize - 1;
    return (phaseOf(A, 1) == 0 && phaseOf(B, 0) == Edge) ||
           (phaseOf(B, 1) == 0 && phaseOf(A, 0) == WarpSize - 1 - Edge);
  }
  default:
    return false;
  }
}

void Uniformity::visit(Op &O) {
  const auto Varies = [&](const Value *V) { return varies(V); };
  if (!O.numBlocks()) {
    bool Differs = llvm::any_of(O.operands(), Varies) ||
                   effectOf(O.Kind) == Effect::Writes ||
                   (MayLock && (O.is(OpKind::Load) || mayTrap(O))) ||
                   (O.is(OpKind::Alloca) && !isShared(O));
    if (O.is(OpKind::Tally) && O.Attrs.Role == Role::Blocks)
      Differs = false;
    for (const Value *Result : O.results())
      mark(Result, Differs && !(ForWarps && staysInWarp(O)));
    return;
  }

  if (O.isLoop())
    for (auto [Argument, Initial, Next] : llvm::zip(
             carriedArguments(O), initialValues(O), backEdge(O).operands()))
      mark(Argument, varies(Initial) || varies(Next));
  for (Block &Inner : O.blocks())
    for (Op &Each : Inner)
      visit(Each);
  // Within a block, what only a thread's own run can give counts as its own.
  const bool NeedsThread =
      !ForWarps && !isCollective(O) &&
      (MayLock || hasSideEffects(O) || holds(O, OpKind::Alloca) ||
       llvm::any_of(O.operands(), Varies) ||
       llvm::any_of(capturesOf(O), Varies));
  for (const Value *Result : O.results()) {
    const unsigned Slot = Result->index();
    mark(Result,
         NeedsThread || diverges(O) ||
             (O.is(OpKind::If) ? varies(O.block(0).yield().operand(Slot)) ||
                                     varies(O.block(1).yield().operand(Slot))
              : O.isCounted() ? varies(carriedArguments(O)[Slot])
                              : varies(O.block().yield().operand(Slot + 1))));
  }
}

} // namespace cuke::passes
