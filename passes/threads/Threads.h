/// What the passes on the user's threads share.
#ifndef CUKE_PASSES_THREADS_THREADS_H
#define CUKE_PASSES_THREADS_THREADS_H

#include "passes/Report.h"
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Names the parts of a `threads`. An axis is 0 for x, up to 2 for z.
struct Grid {
  Op &Threads;

  Block &body() const { return Threads.block(); }
  Value *blocksAlong(unsigned Axis) const { return Threads.operand(Axis); }
  Value *threadsAlong(unsigned Axis) const { return Threads.operand(3 + Axis); }
  Value *blockIndex(unsigned Axis) const { return body().argument(Axis); }
  Value *threadIndex(unsigned Axis) const { return body().argument(3 + Axis); }

  std::optional<int64_t> threadsPerBlock() const;
  bool hasWholeWarps() const {
    return threadsPerBlock().value_or(1) % WarpSize == 0;
  }
  /// Whether a thread may take a lock. Memory may then change between two
  /// barriers without a race, and the thread must run on until it frees it.
  bool mayLock() const;
  /// Both are i64. The rank is within the block.
  Value *buildThreadCount(Builder &B) const;
  Value *buildRank(Builder &B) const;
};

bool isWarpOperation(const Op &O);
/// Whether other threads must come to \p O too, or to something within it.
bool isCollective(const Op &O);

/// Decides each `for_gpu` that lies in no `threads`.
void settleTarget(Function &F, bool ForGpu);

/// Simplifies a launch for its target, and with what is known about its warps.
void specializeThreads(Function &F, Op &Threads, bool ForGpu);

} // namespace cuke::passes

#endif
