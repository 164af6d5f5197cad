#include "passes/threads/LaunchThreads.h"

#include "passes/analysis/Alias.h"
#include "passes/gpu/RaiseForDevice.h"
#include "passes/loops/Code.h"
#include "passes/raise/Trial.h"
#include "passes/simplify/Simplify.h"
#include "passes/threads/SplitThreads.h"
#include "passes/threads/WarpMasks.h"

namespace cuke::passes {
namespace {

/// The blocks and then the threads, each from z to x.
constexpr unsigned NestingOrder[] = {2, 1, 0, 5, 4, 3};

/// Moves the body of \p From to the end of \p Into.
void moveBody(Block &From, Block &Into) {
  while (!From.onlyYields())
    From.front().moveBefore(&Into.yield());
}

/// As a nest of six loops, a launch shows what memory it uses.
std::optional<Obstacle> offloadThreads(Function &F, Op &Threads) {
  if (Threads.Attrs.Checked)
    return Obstacle{"it is checked", ""};
  specializeThreads(F, Threads, /*ForGpu=*/true);
  if (!hasSideEffects(Threads))
    return Obstacle{"it does nothing", ""};
  if (auto Why = addWarpMasks(F, Grid{Threads}))
    return Why;
  hoistFromThreads(F, Threads);

  const Values Shape(Threads.operands());
  Builder B(F, &Threads);
  llvm::SmallVector<Op *> Loops;
  for (const unsigned Which : NestingOrder) {
    Loops.push_back(
        B.forLoop(Shape[Which], {}, [](auto &&...) { return Values{}; }));
    Loops.back()->Kind = OpKind::Generate;
    Threads.block().argument(Which)->replaceAllUsesWith(indexOf(*Loops.back()));
    B = Builder(F, &Loops.back()->block().yield());
  }
  moveBody(Threads.block(), Loops.back()->block());
  // It only keeps the shape alive.
  Builder(F, &Threads.block().yield()).create(OpKind::Sync, {});
  Op &Root = *Loops.front();
  if (auto Why = offloadNest(F, Root, {}))
    return Why;

  B = Builder(F, &Threads);
  Op *Launch = B.create(OpKind::Launch, Shape);
  Launch->Attrs = {.Exact = Root.Attrs.Exact, .Role = Role::Given};
  Launch->addBlock().addArgument(Scalar::Bool, "leader");
  B = Builder(F, B.within(Launch->block()).yield());
  for (auto [Which, Loop] : llvm::zip(NestingOrder, Loops)) {
    Op *Position = B.create(OpKind::Position, {}, Type(Scalar::U32));
    Position->Attrs.Integers = {Which};
    indexOf(*Loop)->replaceAllUsesWith(B.cast(Position->result(), Scalar::I64));
  }
  moveBody(Loops.back()->block(), Launch->block());
  Root.erase();
  Threads.erase();
  return std::nullopt;
}

} // namespace

void launchThreads(Function &F, Report &Log) {
  for (Op *Threads : collect(F.body(), OpKind::Threads)) {
    Builder B(F, Threads);
    const bool MayAbandon =
        !isRepeated(*Threads) && nothingWrittenBefore(*Threads);
    Op *Try = B.create(OpKind::Try, {}, Type(Scalar::Bool));
    Builder Within = B.within(Try->addBlock());
    ValueMap Map;
    Op *Copy = Within.clone(*Threads, Map);
    Within.yield(F.boolean(true));
    if (const std::optional<Obstacle> Why = offloadThreads(F, *Copy)) {
      Log.notOnDevice(*Threads, *Why);
      Try->replaceWith(F.boolean(false));
    } else {
      Log.onDevice(*Threads, "a kernel of the same grid");
      B = Builder(F, &B.ifElse(Try->result(), nullptr)->block(1).yield());
      // Only generated code can stage device memory.
      if (MayAbandon)
        B.abandonIf(B.negation(B.value(OpKind::Resident, {}, Scalar::Bool)));
      Threads->moveBefore(&B.block().yield());
    }
    splitForHost(F, *Threads);
  }
}

} // namespace cuke::passes
