#include "passes/analysis/Liveness.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

/// Takes away the uses that feed the unneeded results and carried values of O.
void cutUnneeded(Op &O, const Liveness &Live) {
  if (O.isLoop()) {
    const Values Carried = carriedArguments(O);
    for (unsigned Slot = Carried.size(); Slot-- > 0;)
      if (!Live.needs(Carried[Slot])) {
        O.eraseOperand(Slot + O.isCounted());
        backEdge(O).eraseOperand(Slot);
      }
  }
  for (unsigned Index = O.numResults(); Index-- > 0;) {
    if (Live.needs(O.result(Index)))
      continue;
    if (O.is(OpKind::While))
      O.block(0).yield().eraseOperand(Index + 1);
    else if (isBranch(O))
      for (Block &Arm : O.blocks())
        Arm.yield().eraseOperand(Index);
  }
}

/// Once they have no users, removes the values that cutUnneeded left unfed.
bool dropUnneededValues(Op &O, const Liveness &Live) {
  bool Changed = false;
  const Values Carried = O.isLoop() ? carriedArguments(O) : Values{};
  for (const Value *Argument : llvm::reverse(Carried))
    if (!Live.needs(Argument)) {
      if (O.isCounted())
        O.eraseResult(Argument->index() - 1);
      O.block().eraseArgument(Argument->index());
      Changed = true;
    }
  const Values Results =
      O.numBlocks() && !O.isCounted() ? O.results() : Values{};
  for (const Value *Result : llvm::reverse(Results))
    if (!Live.needs(Result)) {
      O.eraseResult(Result->index());
      Changed = true;
    }
  return Changed;
}

/// Works backwards, so that a value's users are gone before it is.
bool sweep(Block &Part, const Liveness &Live) {
  bool Changed = false;
  for (Op *O = Part.yield().previous(), *Previous = nullptr; O; O = Previous) {
    Previous = O->previous();
    if (!Live.needs(O)) {
      O->erase();
      Changed = true;
      continue;
    }
    cutUnneeded(*O, Live);
    for (unsigned Index = O->numBlocks(); Index-- > 0;)
      Changed |= sweep(O->block(Index), Live);
    Changed |= dropUnneededValues(*O, Live);
  }
  return Changed;
}

} // namespace

bool removeDeadCode(const Scope &Within) {
  Liveness Live(Within.Body);
  Within.Body.walk([&](Op &O) {
    if (!O.numBlocks() && hasSideEffects(O))
      Live.need(&O);
  });
  Live.need(&Within.Body.yield());
  Live.propagate();
  return sweep(Within.Body, Live);
}

} // namespace cuke::passes
