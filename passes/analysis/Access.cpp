#include "passes/analysis/Access.h"

namespace cuke::passes {

unsigned addressIndex(const Op &Access) {
  return Access.is(OpKind::Load) ? 0 : 1;
}

Value *addressOf(const Op &Access) {
  return Access.operand(addressIndex(Access));
}

Value *maskOf(const Op &Access) {
  const unsigned Index = addressIndex(Access) + 1;
  return Index < Access.operands().size() && !Access.is(OpKind::Atomic)
             ? Access.operand(Index)
             : nullptr;
}

Type accessedType(const Op &Access) {
  return (Access.is(OpKind::Load) ? Access.result() : Access.operand(0))
      ->type();
}

void addMask(Builder &B, Op &Access, Value *Condition) {
  if (Value *Mask = maskOf(Access))
    Access.setOperand(addressIndex(Access) + 1, B.both(Condition, Mask));
  else
    Access.addOperand(Condition);
}

} // namespace cuke::passes
