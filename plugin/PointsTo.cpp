#include "plugin/PointsTo.h"

using cuke::ir::OpKind;
using cuke::ir::Value;

namespace cuke::plugin {

static bool isCastOfPointer(const Value *V) {
  const ir::Op *Cast = ir::definedBy(V, OpKind::Cast);
  return Cast && Cast->operand(0)->type().isPointer();
}

/// Whether \p Number, an address, gives only distances, order and alignment.
static bool isOnlyMeasured(const Value *Number) {
  constexpr int64_t PageBytes = 4096;
  return Number->type().isBool() ||
         llvm::all_of(Number->users(), [](const ir::Op *User) {
           switch (User->Kind) {
           case OpKind::Eq:
           case OpKind::Ne:
           case OpKind::Lt:
           case OpKind::Le:
           case OpKind::Sub:
             return llvm::all_of(User->operands(), isCastOfPointer);
           case OpKind::And:
           case OpKind::Rem: {
             const int64_t Bound = User->operand(1)->asInteger().value_or(0);
             return 0 < Bound && Bound <= PageBytes;
           }
           case OpKind::Cast:
             return isOnlyMeasured(User->result());
           default:
             return false;
           }
         });
}

PointsTo::PointsTo(ir::Function &Code, llvm::ArrayRef<Value *> Shared,
                   llvm::ArrayRef<Value *> Watched)
    : Contents(1) {
  const auto Add = [&](const Value *Object) {
    Numbers[Object] = Contents.size();
    Targets[Object].set(Contents.size());
    Contents.emplace_back();
  };
  Code.body().walk([&](ir::Op &Op) {
    if (Op.is(OpKind::Alloca) || Op.is(OpKind::Table))
      Add(Op.result());
  });
  llvm::for_each(Watched, Add);
  Contents[Outside].set(Outside);
  for (const Value *Object : Shared)
    Contents[Numbers.lookup(Object)].set(Outside);

  for (bool Changed = true; Changed;) {
    Changed = false;
    Code.body().walk([&](ir::Op &Op) { Changed |= propagate(Op); });
  }
  Code.body().walk([&](ir::Op &Op) { noteEffects(Op); });

  Escaped |= Contents[Outside];
  for (const Value *Object : Shared)
    Escaped |= Contents[Numbers.lookup(Object)];
  for (Objects Before; Before != Escaped;) {
    Before = Escaped;
    for (const unsigned Object : Before)
      Escaped |= Contents[Object];
  }
}

bool PointsTo::propagate(const ir::Op &Op) {
  Objects Gained;
  switch (Op.Kind) {
  case OpKind::Store: {
    bool Changed = false;
    const Objects Stored = Targets.lookup(Op.operand(0));
    for (const unsigned Object : Targets.lookup(Op.operand(1)))
      Changed |= Contents[Object] |= Stored;
    return Changed;
  }
  case OpKind::Load:
    // Raw storage, such as a union's, may hold a pointer.
    if (!Op.result()->type().isPointer() && !Op.Attrs.MayAlias)
      return false;
    for (const unsigned Object : Targets.lookup(Op.operand(0)))
      Gained |= Contents[Object];
    break;
  case OpKind::Offset:
  case OpKind::Buffer:
    Gained = Targets.lookup(Op.operand(0));
    break;
  case OpKind::Select:
    Gained = Targets.lookup(Op.operand(1)) | Targets.lookup(Op.operand(2));
    break;
  case OpKind::If:
    if (Op.numResults() == 0)
      return false;
    for (const ir::Block &Arm : Op.blocks())
      Gained |= Targets.lookup(Arm.yield().operand(0));
    break;
  default:
    return false;
  }
  return Targets[Op.result()] |= Gained;
}

void PointsTo::noteEffects(const ir::Op &Op) {
  auto BeforeCast = [](const Value *V) {
    const ir::Op *Cast = ir::definedBy(V, OpKind::Cast);
    return Cast ? Cast->operand(0) : V;
  };
  switch (Op.Kind) {
  case OpKind::Store:
  case OpKind::Atomic:
    Written |= Targets.lookup(Op.operand(1));
    break;
  case OpKind::Cast:
    if (isCastOfPointer(Op.result()) && !isOnlyMeasured(Op.result()))
      Escaped |= Targets.lookup(Op.operand(0));
    break;
  case OpKind::Eq:
  case OpKind::Ne:
  case OpKind::Lt:
  case OpKind::Le:
  case OpKind::Sub:
    noteComparison(BeforeCast(Op.operand(0)), BeforeCast(Op.operand(1)));
    noteComparison(BeforeCast(Op.operand(1)), BeforeCast(Op.operand(0)));
    break;
  default:
    break;
  }
}

void PointsTo::noteComparison(const Value *A, const Value *B) {
  if (const Objects Other = Targets.lookup(B); Other.test(Outside))
    Compared |= Targets.lookup(A) - Other;
}

bool PointsTo::isWritten(const Value *Object) const {
  return Written.test(Numbers.lookup(Object));
}

bool PointsTo::escapes(const Value *Object) const {
  return Escaped.test(Numbers.lookup(Object));
}

bool PointsTo::outlivesItsBlock(const Value *Object) const {
  const auto IsWithin = [&](const ir::Block *Inner) {
    while (Inner != Object->block() && Inner->parent())
      Inner = Inner->parent()->parent();
    return Inner == Object->block();
  };
  return escapes(Object) || llvm::any_of(Numbers, [&](const auto &Holder) {
           return Contents[Holder.second].test(Numbers.lookup(Object)) &&
                  !IsWithin(Holder.first->block());
         });
}

bool PointsTo::mayPointOutside(const Value *Pointer) const {
  return Targets.lookup(Pointer).test(Outside);
}

bool PointsTo::isCompared(const Value *Object) const {
  return Compared.test(Numbers.lookup(Object));
}

} // namespace cuke::plugin
