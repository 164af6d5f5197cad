#include "passes/analysis/Walk.h"

#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

const Op *threadsRound(const Op &O) {
  const Op *Outer = O.parentOp();
  return !Outer || Outer->is(OpKind::Threads) ? Outer : threadsRound(*Outer);
}

llvm::SmallVector<Op *> collect(Op &Root,
                                llvm::function_ref<bool(const Op &)> Wanted) {
  llvm::SmallVector<Op *> Found;
  Root.walk([&](Op &O) {
    if (Wanted(O))
      Found.push_back(&O);
  });
  return Found;
}

llvm::SmallVector<Op *> collect(Op &Root, OpKind Kind) {
  return collect(Root, [&](const Op &O) { return O.is(Kind); });
}

llvm::SmallVector<Op *> collect(Block &Body,
                                llvm::function_ref<bool(const Op &)> Wanted) {
  llvm::SmallVector<Op *> Found;
  for (Op &O : Body)
    Found.append(collect(O, Wanted));
  return Found;
}

llvm::SmallVector<Op *> collect(Block &Body, OpKind Kind) {
  return collect(Body, [&](const Op &O) { return O.is(Kind); });
}

bool holds(const Op &Root, llvm::function_ref<bool(const Op &)> Wanted) {
  return Wanted(Root) || llvm::any_of(Root.blocks(), [&](const Block &Inner) {
           return holds(Inner, Wanted);
         });
}

bool holds(const Op &Root, OpKind Kind) {
  return holds(Root, [&](const Op &O) { return O.is(Kind); });
}

bool holds(const Block &Body, llvm::function_ref<bool(const Op &)> Wanted) {
  return llvm::any_of(Body, [&](const Op &O) { return holds(O, Wanted); });
}

bool holds(const Block &Body, OpKind Kind) {
  return holds(Body, [&](const Op &O) { return O.is(Kind); });
}

Values capturesOf(Op &O) {
  llvm::SetVector<Value *, Values> Captures;
  for (Block &Body : O.blocks())
    Body.walk([&](const Op &Inner) {
      for (Value *Operand : Inner.operands())
        if (!Operand->isConstant() && !O.defines(Operand))
          Captures.insert(Operand);
    });
  return Captures.takeVector();
}

bool precedes(const Op &A, const Op &B) {
  if (A.contains(&B) || B.contains(&A))
    return false;
  const Op *First = &A, *Second = &B;
  while (First->parentOp() && !First->parentOp()->contains(&B))
    First = First->parentOp();
  while (Second->parentOp() != First->parentOp())
    Second = Second->parentOp();
  if (First->parent() != Second->parent())
    return First->parent() == &First->parentOp()->block(0);
  return First->comesBefore(*Second);
}

unsigned countOps(Block &Body) {
  unsigned Count = 0;
  Body.walk([&](const Op &O) { Count += !O.is(OpKind::Yield); });
  return Count;
}

Values conjunctsOf(Value *Condition) {
  if (!Condition)
    return {};
  const Op *And = definedBy(Condition, OpKind::And);
  if (!And)
    return {Condition};
  Values Parts = conjunctsOf(And->operand(0));
  for (Value *Part : conjunctsOf(And->operand(1)))
    if (!llvm::is_contained(Parts, Part))
      Parts.push_back(Part);
  return Parts;
}

} // namespace cuke::passes
