#include "passes/analysis/Liveness.h"

namespace cuke::passes {

void Liveness::need(Value *V) {
  if (!V->isConstant() && LiveValues.insert(V).second)
    Pending.push_back(V);
}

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
  if (O->is(OpKind::Launch) || O->is(OpKind::Merge)) {
    need(&O->block().yield());
    for (Value *Result : O->results())
      need(Result);
  }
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

void Liveness::propagate() {
  while (!Pending.empty())
    if (Value *V = Pending.pop_back_val();
        !Body.parent() || Body.parent()->defines(V))
      follow(V);
}

} // namespace cuke::passes
