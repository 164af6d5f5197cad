#include "passes/simplify/Simplify.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {
namespace {

/// Whether the results of \p O are what each of its blocks yields.
bool isBranch(const Op &O) { return O.is(OpKind::If) || O.is(OpKind::Try); }

class Liveness {
public:
  explicit Liveness(Block &Body) : Body(Body) {}

  void compute();
  bool sweep(Block &Part);

private:
  void need(Value *V) {
    if (!V->isConstant() && LiveValues.insert(V).second)
      Pending.push_back(V);
  }
  void need(Op *O);
  void needCarried(Op &Loop, unsigned Slot);
  void follow(Value *V);
  bool dropUnneededValues(Op &O);
  bool isInside(const Value *V) const {
    return !Body.parent() || Body.parent()->defines(V);
  }

  Block &Body;
  llvm::DenseSet<const Op *> LiveOps;
  llvm::DenseSet<const Value *> LiveValues;
  Values Pending;
};

void Liveness::need(Op *O) {
  if (O == Body.parent() || !LiveOps.insert(O).second)
    return;
  need(O->parentOp());
  if (O->is(OpKind::While))
    need(O->block(0).yield().operand(0));
  else if (O->is(OpKind::For))
    need(O->operand(0));
  else
    for (Value *Operand : O->operands())
      need(Operand);
  // Combiners refer to one another by position, so all of them stay.
  if (O->is(OpKind::Reduce))
    for (unsigned Slot = 0; Slot < O->numResults(); ++Slot)
      needCarried(*O, Slot);
}

void Liveness::needCarried(Op &Loop, unsigned Slot) {
  need(Loop.block().argument(Slot + Loop.isCounted()));
  need(initialValues(Loop)[Slot]);
  need(backEdge(Loop).operand(Slot));
}

void Liveness::follow(Value *V) {
  Op *Source = V->definition();
  if (!Source) {
    Op *Owner = V->argumentOf()->parent();
    if (Owner && Owner->isLoop() && !loopOfIndex(V))
      needCarried(*Owner, V->index() - Owner->isCounted());
    return;
  }
  need(Source);
  if (isBranch(*Source))
    for (Block &Arm : Source->blocks())
      need(Arm.yield().operand(V->index()));
  else if (Source->is(OpKind::While))
    need(Source->block(0).yield().operand(V->index() + 1));
  else if (Source->isCounted())
    needCarried(*Source, V->index());
}

void Liveness::compute() {
  Body.walk([&](Op &O) {
    if (!O.numBlocks() && hasSideEffects(O))
      need(&O);
  });
  need(&Body.yield());
  while (!Pending.empty())
    if (Value *V = Pending.pop_back_val(); isInside(V))
      follow(V);
}

/// Takes away the uses that feed the unneeded results and carried values of O.
void cutUnneeded(Op &O, llvm::function_ref<bool(const Value *)> IsLive) {
  if (O.isLoop()) {
    const Values Carried = carriedArguments(O);
    for (unsigned Slot = Carried.size(); Slot-- > 0;)
      if (!IsLive(Carried[Slot])) {
        O.eraseOperand(Slot + O.isCounted());
        backEdge(O).eraseOperand(Slot);
      }
  }
  for (unsigned Index = O.numResults(); Index-- > 0;) {
    if (IsLive(O.result(Index)))
      continue;
    if (O.is(OpKind::While))
      O.block(0).yield().eraseOperand(Index + 1);
    else if (isBranch(O))
      for (Block &Arm : O.blocks())
        Arm.yield().eraseOperand(Index);
  }
}

/// Once they have no users, removes the values that cutUnneeded left unfed.
bool Liveness::dropUnneededValues(Op &O) {
  bool Changed = false;
  const Values Carried = O.isLoop() ? carriedArguments(O) : Values{};
  for (const Value *Argument : llvm::reverse(Carried))
    if (!LiveValues.contains(Argument)) {
      if (O.isCounted())
        O.eraseResult(Argument->index() - 1);
      O.block().eraseArgument(Argument->index());
      Changed = true;
    }
  const Values Results =
      O.numBlocks() && !O.isCounted() ? O.results() : Values{};
  for (const Value *Result : llvm::reverse(Results))
    if (!LiveValues.contains(Result)) {
      O.eraseResult(Result->index());
      Changed = true;
    }
  return Changed;
}

/// Works backwards, so that a value's users are gone before it is.
bool Liveness::sweep(Block &Part) {
  bool Changed = false;
  for (Op *O = Part.yield().previous(), *Previous = nullptr; O; O = Previous) {
    Previous = O->previous();
    if (!LiveOps.contains(O)) {
      O->erase();
      Changed = true;
      continue;
    }
    cutUnneeded(*O, [&](const Value *V) { return LiveValues.contains(V); });
    for (unsigned Index = O->numBlocks(); Index-- > 0;)
      Changed |= sweep(O->block(Index));
    Changed |= dropUnneededValues(*O);
  }
  return Changed;
}

} // namespace

bool removeDeadCode(const Scope &Within) {
  Liveness Live(Within.Body);
  Live.compute();
  return Live.sweep(Within.Body);
}

} // namespace cuke::passes
