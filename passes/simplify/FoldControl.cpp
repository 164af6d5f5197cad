#include "ir/Builder.h"
#include "passes/analysis/Interval.h"
#include "passes/simplify/Fold.h"

namespace cuke::passes {
namespace {

/// An `if` with no more operations than this becomes selects.
constexpr unsigned MaxSpeculated = 16;

bool isCheap(const Function &F, const Op &O) {
  if (O.is(OpKind::Math))
    return O.Attrs.Callee == MathFn::Fabs;
  return isSpeculatable(F, O) && !O.is(OpKind::Div);
}

bool isFedFromOutside(const Op &Outer, const Op &Inner) {
  return llvm::none_of(Inner.operands(),
                       [&](const Value *V) { return Outer.defines(V); });
}

void swapArms(Function &F, Op &If, Value *Condition) {
  const auto Take = [&](unsigned Index) {
    return [&, Index](Builder &B) {
      ValueMap Map;
      return B.cloneBody(If.block(Index), Map);
    };
  };
  If.replaceWith(
      Builder(F, &If).ifElse(Condition, Take(1), Take(0))->results());
}

bool isScalarLoad(const Op &O) {
  return O.is(OpKind::Load) && !O.result()->type().isVector();
}

/// Empties an `if` that does little and writes nothing. Its loads are masked.
bool flattenArms(Function &F, Op &If) {
  // A GPU's compiler does better with a thread's loads where they were written.
  const bool MasksLoads = !threadsRound(If);
  const auto IsLight = [&](const Block &Arm) {
    return llvm::all_of(Arm, [&](const Op &O) {
      return O.is(OpKind::Yield) || (MasksLoads && isScalarLoad(O)) ||
             isCheap(F, O);
    });
  };
  if (!llvm::all_of(If.blocks(), IsLight))
    return false;
  const unsigned Size = countOps(If.block(0)) + countOps(If.block(1));
  if (Size == 0 || Size > MaxSpeculated)
    return false;
  Builder B(F, &If);
  for (Block &Arm : If.blocks())
    while (!Arm.onlyYields()) {
      Op &O = Arm.front();
      if (O.is(OpKind::Load))
        addMask(B, O,
                &Arm == &If.block(0) ? If.operand(0)
                                     : B.negation(If.operand(0)));
      O.moveBefore(&If);
    }
  return true;
}

/// Index arithmetic leaves the arms, so that what both compute is shared.
bool hoistIndexArithmetic(Function &F, Op &If) {
  if (llvm::any_of(If.blocks(), containsLoop) || !holds(If, isAccess))
    return false;
  bool Changed = false;
  for (Block &Arm : If.blocks())
    for (Op &O : llvm::make_early_inc_range(Arm))
      if (effectOf(O.Kind) == Effect::Pure && isCheap(F, O) &&
          !O.result()->type().isFloat() && !O.result()->type().isVector() &&
          isFedFromOutside(If, O)) {
        O.moveBefore(&If);
        Changed = true;
      }
  return Changed;
}

bool foldResult(Function &F, Op &If, Value *Result) {
  Op &ThenYield = If.block(0).yield(), &ElseYield = If.block(1).yield();
  Value *Then = ThenYield.operand(Result->index());
  Value *Else = ElseYield.operand(Result->index());
  Value *Condition = If.operand(0);
  if (Result->users().empty() || Result->type().isVector())
    return false;
  Builder B(F, If.next());
  if (!If.defines(Then) && !If.defines(Else)) {
    Value *Chosen = B.select(Condition, Then, Else);
    Chosen->Name = Result->Name;
    Result->replaceAllUsesWith(Chosen);
    return true;
  }
  // && and ||: the constant arm moves out, where the analyses can read it.
  if (!Result->type().isBool() || !(Then->asInteger() || Else->asInteger()))
    return false;
  Value *Inner = If.addResult(Scalar::Bool), *Any = F.undef(Scalar::Bool);
  ThenYield.addOperand(Then->isConstant() ? Any : Then);
  ElseYield.addOperand(Else->isConstant() ? Any : Else);
  Result->replaceAllUsesWith(B.select(Condition,
                                      Then->isConstant() ? Then : Inner,
                                      Else->isConstant() ? Else : Inner));
  return true;
}

/// The arm's last operation, if that is an unmasked store.
Op *finalStore(Block &Arm) {
  Op *Last = Arm.yield().previous();
  return Last && Last->is(OpKind::Store) && !maskOf(*Last) ? Last : nullptr;
}

/// Where both arms store to one place, one store follows the `if`.
bool mergeStores(Op &If) {
  Op *Then = finalStore(If.block(0)), *Else = finalStore(If.block(1));
  if (!Then || !Else || addressOf(*Then) != addressOf(*Else) ||
      accessedType(*Then) != accessedType(*Else))
    return false;
  If.block(0).yield().addOperand(Then->operand(0));
  If.block(1).yield().addOperand(Else->operand(0));
  Then->Attrs.MayAlias |= Else->Attrs.MayAlias;
  Else->erase();
  Then->moveBefore(If.next());
  Then->setOperand(0, If.addResult(accessedType(*Then)));
  return true;
}

bool replaceUses(Value *Old, Value *New) {
  const bool Used = !Old->users().empty();
  Old->replaceAllUsesWith(New);
  return Used;
}

bool foldCarried(Function &F, Op &Loop, unsigned Slot) {
  Value *Argument = carriedArguments(Loop)[Slot];
  Value *Initial = initialValues(Loop)[Slot];
  Value *Next = backEdge(Loop).operand(Slot);
  if (Next == Argument || Next == Initial) {
    const bool Changed = replaceUses(Argument, Initial);
    return (Loop.isCounted() && replaceUses(Loop.result(Slot), Initial)) ||
           Changed;
  }
  if (!Loop.is(OpKind::For) || Next->type().isVector() ||
      Loop.result(Slot)->users().empty())
    return false;
  // What each iteration sets to the same value is known without the loop.
  Builder B(F, &Loop);
  const auto Runs = [&] { return B.lt(B.i64(0), Loop.operand(0)); };
  if (!Loop.defines(Next))
    return replaceUses(Loop.result(Slot), B.select(Runs(), Next, Initial));
  const Op *Select = definedBy(Next, OpKind::Select);
  if (Select && Select->operand(2) == Argument &&
      !Loop.defines(Select->operand(0)) && !Loop.defines(Select->operand(1)))
    return replaceUses(Loop.result(Slot),
                       B.select(B.both(Runs(), Select->operand(0)),
                                Select->operand(1), Initial));
  const Op *Or = definedBy(Next, OpKind::Or);
  if (Or && Next->type().isBool() && Or->operand(1) == Argument &&
      !Loop.defines(Or->operand(0)))
    return replaceUses(Loop.result(Slot),
                       B.either(B.both(Runs(), Or->operand(0)), Initial));
  return false;
}

} // namespace

bool foldIf(Function &F, Op &If) {
  Value *Condition = If.operand(0);
  if (Condition->isConstant()) {
    replaceWithBlock(If, If.block(Condition->bits() ? 0 : 1));
    return true;
  }
  if (const Op *Negated = definedBy(Condition, OpKind::Not);
      Negated && !If.Attrs.Cold) {
    swapArms(F, If, Negated->operand(0));
    return true;
  }
  bool Changed = mergeStores(If);
  Changed |= hoistIndexArithmetic(F, If);
  Changed |= flattenArms(F, If);
  for (Value *Result : If.results())
    Changed |= foldResult(F, If, Result);
  return Changed;
}

bool foldLoop(Function &F, Op &Loop) {
  if (Loop.isCounted() && rangeOf(Loop.operand(0)).High <= 0) {
    Loop.replaceWith(Values(initialValues(Loop)));
    return true;
  }
  bool Changed = false;
  for (unsigned Slot = 0; Slot < initialValues(Loop).size(); ++Slot)
    Changed |= foldCarried(F, Loop, Slot);
  if (Loop.is(OpKind::While))
    for (Value *Result : Loop.results())
      if (Value *Last = Loop.block().yield().operand(Result->index() + 1);
          !Loop.defines(Last))
        Changed |= replaceUses(Result, Last);
  return Changed;
}

} // namespace cuke::passes
