#include "passes/analysis/Effects.h"

#include "passes/analysis/Alias.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

const Op *threadsRound(const Op &O) {
  const Op *Outer = O.parentOp();
  return !Outer || Outer->is(OpKind::Threads) ? Outer : threadsRound(*Outer);
}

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

Values undefsLike(Function &F, llvm::ArrayRef<Value *> Models) {
  Values Undefs;
  for (const Value *Model : Models)
    Undefs.push_back(F.undef(Model->type()));
  return Undefs;
}

void addMask(Builder &B, Op &Access, Value *Condition) {
  if (Value *Mask = maskOf(Access))
    Access.setOperand(addressIndex(Access) + 1, B.both(Condition, Mask));
  else
    Access.addOperand(Condition);
}

void replaceWithBlock(Op &O, Block &Taken) {
  while (!Taken.onlyYields())
    Taken.front().moveBefore(&O);
  O.replaceWith(Values(Taken.yield().operands()));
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
  while (First && First != Second)
    First = First->next();
  return First != nullptr;
}

bool hasSideEffects(const Op &O) {
  const Effect Does = effectOf(O.Kind);
  return Does == Effect::Writes || Does == Effect::Exits ||
         Does == Effect::Lifetime ||
         llvm::any_of(O.blocks(), [](const Block &Inner) {
           return llvm::any_of(Inner, hasSideEffects);
         });
}

bool onlyExits(const Block &Arm) {
  for (const Op &O : Arm)
    if (effectOf(O.Kind) != Effect::Pure)
      return effectOf(O.Kind) == Effect::Exits ||
             (O.is(OpKind::If) && O.next() == &Arm.yield() &&
              onlyExits(O.block(0)) && O.block(1).onlyYields());
  return false;
}

bool containsLoop(const Block &Body) {
  return llvm::any_of(Body, [](const Op &O) {
    return O.isLoop() || O.is(OpKind::Threads) ||
           llvm::any_of(O.blocks(), containsLoop);
  });
}

llvm::SmallVector<Op *> outermostLoops(Block &Body) {
  llvm::SmallVector<Op *> Loops;
  for (Op &O : Body)
    if (O.isLoop())
      Loops.push_back(&O);
    else if (!O.is(OpKind::Threads))
      for (Block &Inner : O.blocks())
        Loops.append(outermostLoops(Inner));
  return Loops;
}

llvm::SmallVector<Op *> outermostRaised(Block &Body) {
  llvm::SmallVector<Op *> Loops;
  for (Op &O : Body)
    if (isRaised(O))
      Loops.push_back(&O);
    else if (!O.is(OpKind::Parallel) && !O.is(OpKind::Launch))
      for (Block &Inner : O.blocks())
        Loops.append(outermostRaised(Inner));
  return Loops;
}

unsigned depthOf(Op &Loop) {
  unsigned Within = 0;
  for (Block &Body : Loop.blocks())
    for (Op *Inner : outermostLoops(Body))
      Within = std::max(Within, depthOf(*Inner));
  return Within + 1;
}

Op *perfectlyNested(Op &Loop) {
  const llvm::SmallVector<Op *> Inner = outermostLoops(Loop.block());
  const auto IsQuiet = [&](const Op &O) {
    return &O == Inner.front() || !(hasSideEffects(O) || O.is(OpKind::Alloca));
  };
  return Loop.isCounted() && Inner.size() == 1 && Inner.front()->isCounted() &&
                 Inner.front()->parentOp() == &Loop &&
                 llvm::all_of(Loop.block(), IsQuiet)
             ? Inner.front()
             : nullptr;
}

bool dependsOn(const Value *V, const Value *Source) {
  llvm::SetVector<const Value *> Reached;
  Reached.insert(V);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Value *At = Reached[Next];
    if (At == Source)
      return true;
    Op *From = At->definition();
    // A carried value may come from anything in its loop.
    if (!From && At->argumentOf() && !loopOfIndex(At))
      From = At->argumentOf()->parent();
    if (!From)
      continue;
    Reached.insert(From->operands().begin(), From->operands().end());
    for (const Value *Captured : capturesOf(*From))
      Reached.insert(Captured);
  }
  return false;
}

unsigned countOps(Block &Body) {
  unsigned Count = 0;
  Body.walk([&](const Op &O) { Count += !O.is(OpKind::Yield); });
  return Count;
}

bool isIntegerDivision(const Op &O) {
  return (O.is(OpKind::Div) || O.is(OpKind::Rem)) &&
         O.result()->type().isInteger();
}

bool isSpeculatable(const Function &F, const Op &O) {
  if (isIntegerDivision(O)) {
    const Value *Divisor = O.operand(1);
    if (const Op *Splat = definedBy(Divisor, OpKind::Splat))
      Divisor = Splat->operand(0);
    const int64_t Number = Divisor->asInteger().value_or(0);
    return Number != 0 && Number != -1;
  }
  if (O.is(OpKind::Math))
    return !F.Strict || !maySetErrno(O.Attrs.Callee);
  if (O.is(OpKind::Load))
    return isDereferenceable(F, O);
  return effectOf(O.Kind) == Effect::Pure && !O.is(OpKind::Yield) &&
         !O.is(OpKind::Call);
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

Op *loopOfIndex(const Value *V) {
  Op *Owner = V->argumentOf() ? V->argumentOf()->parent() : nullptr;
  return Owner && Owner->isCounted() && V->index() == 0 ? Owner : nullptr;
}

Values carriedArguments(const Op &Loop) {
  Values Arguments = Loop.block().arguments();
  if (Loop.isCounted())
    Arguments.erase(Arguments.begin());
  return Arguments;
}

llvm::ArrayRef<Value *> initialValues(const Op &Loop) {
  return Loop.operands().drop_front(Loop.isCounted() ? 1 : 0);
}

Op &backEdge(const Op &Loop) {
  return Loop.block(Loop.numBlocks() - 1).yield();
}

Value *addCarried(Op &Loop, Value *Initial) {
  Loop.addOperand(Initial);
  Loop.addResult(Initial->type());
  Value *Argument = Loop.block().addArgument(Initial->type());
  backEdge(Loop).addOperand(Argument);
  return Argument;
}

} // namespace cuke::passes
