#include "passes/methods/Turns.h"

#include "passes/analysis/Access.h"
#include "passes/analysis/IndexForms.h"
#include "passes/methods/Swaps.h"

namespace cuke::passes {

/// What \p O gives in each iteration of a period, if it is a remainder of the
/// index of \p Loop.
static Values cycleOf(Function &F, const Op &O, const Op &Loop) {
  if ((!O.is(OpKind::Rem) && !O.is(OpKind::And)) ||
      !O.result()->type().isInteger())
    return {};
  const int64_t Right = O.operand(1)->asInteger().value_or(0);
  const int64_t Period = O.is(OpKind::Rem) ? Right : Right == 1 ? 2 : 0;
  if (Period < 2 || Period > MaxSwapPeriod)
    return {};
  Atoms Table;
  const std::optional<int64_t> First =
      (IndexForms(Table).exact(O.operand(0)) - Table.leaf(indexOf(Loop)))
          .asConstant();
  if (!First || *First < 0)
    return {};
  Values Cycle;
  for (int64_t Turn = 0; Turn < Period; ++Turn)
    Cycle.push_back(
        F.integer(O.result()->type(), (*First % Period + Turn) % Period));
  return Cycle;
}

static void carryRemainders(Function &F, Op &Loop) {
  const llvm::SmallVector<Op *> Remainders =
      collect(Loop, [&](const Op &O) { return !cycleOf(F, O, Loop).empty(); });
  const auto GoesByTurns = [&](const Op &O) {
    return writesMemory(O) && llvm::any_of(Remainders, [&](const Op *Each) {
             return dependsOn(addressOf(O), Each->result());
           });
  };
  if (!holds(Loop, GoesByTurns))
    return;
  for (Op *Remainder : Remainders) {
    Values Ring;
    for (Value *Number : cycleOf(F, *Remainder, Loop))
      Ring.push_back(addCarried(Loop, Number));
    for (const auto [Turn, Held] : llvm::enumerate(Ring))
      backEdge(Loop).setOperand(Held->index() - 1,
                                Ring[(Turn + 1) % Ring.size()]);
    Remainder->replaceWith(Ring.front());
  }
}

/// Whether \p Next is `c - Now` or `Now ^ c`, which undo themselves.
static bool toggles(const Op *Next, const Value *Now) {
  if (!Next || !Now->type().isInteger())
    return false;
  if (Next->is(OpKind::Sub))
    return Next->operand(0)->isConstant() && Next->operand(1) == Now;
  return Next->is(OpKind::Xor) && Next->operand(0) == Now &&
         Next->operand(1)->isConstant();
}

static void carryToggles(Function &F, Op &Loop) {
  for (Value *Now : carriedArguments(Loop)) {
    Op *Next = nextValueOf(Loop, Now)->definition();
    Value *First = initialValues(Loop)[Now->index() - 1];
    if (!toggles(Next, Now) || !First->isConstant())
      continue;
    const uint64_t Second = Next->is(OpKind::Sub)
                                ? Next->operand(0)->bits() - First->bits()
                                : Next->operand(1)->bits() ^ First->bits();
    Value *Other = addCarried(Loop, F.integer(Now->type(), Second));
    backEdge(Loop).setOperand(Other->index() - 1, Now);
    Next->replaceWith(Other);
  }
}

bool onlyTakesTurns(const Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  return llvm::all_of(Carried, [&](const Value *Now) {
    const Value *Next = nextValueOf(Loop, Now);
    return llvm::is_contained(Carried, Next) ||
           toggles(Next->definition(), Now);
  });
}

void carryTurns(Function &F, Op &Loop) {
  carryToggles(F, Loop);
  carryRemainders(F, Loop);
}

} // namespace cuke::passes
