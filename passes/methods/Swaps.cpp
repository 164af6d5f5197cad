#include "passes/methods/Swaps.h"

#include "passes/loops/Code.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {

/// What an iteration of \p Loop passes on, when it is given \p Held.
static Values afterSwaps(const Op &Loop, const Values &Held) {
  Values Next;
  for (const Value *Source : backEdge(Loop).operands())
    Next.push_back(Held[Source->index() - 1]);
  return Next;
}

std::optional<int64_t> periodOfSwaps(const Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  if (!std::ranges::is_permutation(backEdge(Loop).operands(), Carried))
    return std::nullopt;
  Values Held = Carried;
  for (int64_t Period = 1; Period <= MaxSwapPeriod; ++Period) {
    Held = afterSwaps(Loop, Held);
    if (Held == Carried)
      return Period;
  }
  return std::nullopt;
}

static bool canBeSwitchedOff(const Function &F, const Op &O) {
  return O.isCounted() || O.is(OpKind::If) || O.is(OpKind::Yield) ||
         isAccess(O) || isSpeculatable(F, O);
}

/// Makes \p O do nothing unless \p Runs.
static void switchOff(Function &F, Op &O, Value *Runs) {
  Builder B(F, &O);
  if (isAccess(O)) {
    addMask(B, O, Runs);
  } else if (O.isCounted()) {
    // As a minimum, it hides no bound from the analysis.
    Value *Limit = B.select(Runs, O.operand(0), B.i64(0));
    O.setOperand(0, B.binary(OpKind::Min, O.operand(0), Limit));
  } else if (O.is(OpKind::If)) {
    O.setOperand(0, B.both(O.operand(0), Runs));
  }
}

void unrollSwaps(Function &F, Op &Loop) {
  const std::optional<int64_t> Period = periodOfSwaps(Loop);
  if (!Loop.numResults() || !Period ||
      !llvm::all_of(Loop.block(), [&](const Op &O) {
        return canBeSwitchedOff(F, O) &&
               (!O.is(OpKind::If) || O.block(1).onlyYields());
      }))
    return;
  Code C(Builder(F, &Loop));
  const Int Steps = most(C(Loop.operand(0)), 0);
  const Int Left = Steps % *Period;
  llvm::SmallVector<Values> Turns = {Values(initialValues(Loop))};
  Values Results = Turns.front();
  for (int64_t Turn = 1; Turn < *Period; ++Turn) {
    Turns.push_back(afterSwaps(Loop, Turns.back()));
    for (auto [Result, Held] : llvm::zip(Results, Turns.back()))
      Result = C.B.select(equal(Left, Turn), Held, Result);
  }
  const Op *Rounds =
      C.loop(Code::Serial, Steps / *Period + least(Left, 1), [&](Int Round) {
        for (const auto [Turn, Held] : llvm::enumerate(Turns)) {
          ValueMap Map;
          const Int Step = Round * Turns.size() + Turn;
          Value *Runs = Step < Steps;
          Map.set(indexOf(Loop), Step);
          Map.set(carriedArguments(Loop), Held);
          for (const Op &O : Loop.block())
            if (!O.is(OpKind::Yield))
              if (Op *Copy = C.B.clone(O, Map); Turn > 0)
                switchOff(F, *Copy, Runs);
        }
      });
  Loop.replaceWith(Results);
  // Constants may have taken the place of carried values.
  fold(Scope{F, Rounds->block()});
}

} // namespace cuke::passes
