#include "passes/analysis/Loops.h"

#include "passes/analysis/Effects.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {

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
