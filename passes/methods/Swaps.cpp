#include "passes/methods/Swaps.h"

#include "passes/loops/Code.h"

namespace cuke::passes {

bool onlySwaps(const Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  return llvm::all_of(Carried, [&](const Value *V) {
    const Value *Partner = nextValueOf(Loop, V);
    return llvm::is_contained(Carried, Partner) &&
           nextValueOf(Loop, Partner) == V;
  });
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
  if (!Loop.numResults() || !onlySwaps(Loop) ||
      !llvm::all_of(Loop.block(), [&](const Op &O) {
        return canBeSwitchedOff(F, O) &&
               (!O.is(OpKind::If) || O.block(1).onlyYields());
      }))
    return;
  Code C(Builder(F, &Loop));
  const Int Steps = most(C(Loop.operand(0)), 0);
  const Values Even(initialValues(Loop));
  Values Odd, Results;
  for (const Value *Carried : carriedArguments(Loop)) {
    Odd.push_back(Even[nextValueOf(Loop, Carried)->index() - 1]);
    Results.push_back(
        C.B.select(equal(Steps & 1, 0), Even[Results.size()], Odd.back()));
  }
  C.loop(Code::Serial, Steps / 2 + (Steps & 1), [&](Int Pair) {
    for (const int Second : {0, 1}) {
      ValueMap Map;
      const Int Step = Pair * 2 + Second;
      Value *Runs = Step < Steps;
      Map.set(indexOf(Loop), Step);
      Map.set(carriedArguments(Loop), Second ? Odd : Even);
      for (const Op &O : Loop.block())
        if (!O.is(OpKind::Yield))
          if (Op *Copy = C.B.clone(O, Map); Second)
            switchOff(F, *Copy, Runs);
    }
  });
  Loop.replaceWith(Results);
}

} // namespace cuke::passes
