#include "passes/threads/Threads.h"

#include "passes/analysis/Alias.h"
#include "passes/simplify/Simplify.h"
#include "passes/threads/Uniformity.h"

namespace cuke::passes {

std::optional<int64_t> Grid::threadsPerBlock() const {
  int64_t Count = 1;
  for (const unsigned Axis : {0, 1, 2}) {
    const std::optional<int64_t> Extent = threadsAlong(Axis)->asInteger();
    if (!Extent || *Extent > MaxBlockThreads)
      return std::nullopt;
    Count *= *Extent;
  }
  return Count;
}

static bool isWatchedAtomic(const Op &O) {
  return O.is(OpKind::Atomic) && !O.result()->users().empty();
}

bool Grid::mayLock() const {
  return llvm::any_of(collect(body(), OpKind::While),
                      [](Op *Loop) { return holds(*Loop, isWatchedAtomic); });
}

Value *Grid::buildThreadCount(Builder &B) const {
  if (const std::optional<int64_t> Known = threadsPerBlock())
    return B.i64(*Known);
  Value *Layer = B.mul(threadsAlong(0), threadsAlong(1));
  return B.binary(OpKind::Min, B.mul(Layer, threadsAlong(2)),
                  B.i64(MaxBlockThreads));
}

Value *Grid::buildRank(Builder &B) const {
  Value *Row = B.add(B.mul(threadIndex(2), threadsAlong(1)), threadIndex(1));
  return B.add(B.mul(Row, threadsAlong(0)), threadIndex(0));
}

bool isWarpOperation(const Op &O) {
  return O.is(OpKind::Exchange) || O.is(OpKind::Vote) ||
         ((O.is(OpKind::Sync) || O.is(OpKind::Tally)) &&
          O.Attrs.Role != Role::Blocks);
}

bool isCollective(const Op &O) {
  return O.is(OpKind::Sync) || O.is(OpKind::Tally) || isWarpOperation(O) ||
         O.is(OpKind::Multiply) || O.is(OpKind::Merge) ||
         llvm::any_of(O.blocks(), [](const Block &Inner) {
           return llvm::any_of(Inner, isCollective);
         });
}

static void settleWithin(Function &F, Block &Body, const Op *Threads,
                         bool ForGpu) {
  for (Op *Question : collect(Body, OpKind::ForGpu))
    if (threadsRound(*Question) == Threads)
      Question->replaceWith(F.boolean(ForGpu));
}

void settleTarget(Function &F, bool ForGpu) {
  settleWithin(F, F.body(), nullptr, ForGpu);
}

/// The library has slower code for warps that are not whole.
static bool foldWholeWarps(Function &F, const Grid &Shape) {
  if (!Shape.hasWholeWarps())
    return false;
  const Uniformity InWarp(Shape, Role::Warps);
  llvm::SmallVector<Op *> Votes = collect(Shape.body(), OpKind::Vote);
  llvm::erase_if(Votes, [&](const Op *Vote) {
    return Vote->operand(0) != F.boolean(true) || !InWarp.allReach(*Vote);
  });
  for (Op *Vote : Votes)
    Vote->replaceWith(F.integer(Scalar::U32, -1));
  return !Votes.empty();
}

/// The CPU's atomics need no fences. Nor do those whose results no thread
/// looks at, which can tell none that memory is ready.
static void weakenFences(Block &Body, bool ForGpu) {
  const auto Watched = collect(Body, isWatchedAtomic);
  const bool WithinBlocks = llvm::all_of(Watched, [](const Op *Atomic) {
    return leadsOnlyTo(addressOf(*Atomic), isShared);
  });
  for (Op *Fence : collect(Body, OpKind::Fence))
    if (!ForGpu || Watched.empty())
      Fence->erase();
    else if (WithinBlocks)
      Fence->Attrs.Role = Role::Blocks;
}

void specializeThreads(Function &F, Op &Threads, bool ForGpu) {
  const Grid Shape{Threads};
  settleWithin(F, Shape.body(), &Threads, ForGpu);
  for (Value *Index : Shape.body().arguments())
    if (Threads.operand(Index->index())->asInteger() == 1)
      Index->replaceAllUsesWith(F.integer(Scalar::I64, 0));
  const Scope Within{.F = F, .Body = Shape.body(), .KeepsCounters = ForGpu};
  do
    simplify(Within);
  while (foldWholeWarps(F, Shape));
  for (Op *Vote : collect(Shape.body(), OpKind::Vote))
    if (Vote->Attrs.Exact)
      Vote->replaceWith(F.integer(Scalar::U32, 0));
  weakenFences(Shape.body(), ForGpu);
  simplify(Within);
}

} // namespace cuke::passes
