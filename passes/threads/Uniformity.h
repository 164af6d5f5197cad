#ifndef CUKE_PASSES_THREADS_UNIFORMITY_H
#define CUKE_PASSES_THREADS_UNIFORMITY_H

#include "passes/threads/Threads.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {

/// Which values of a launch are the same in all the threads of a block, or of a
/// warp, that compute them. A load from one address is, since threads do not
/// race, unless they may lock.
class Uniformity {
public:
  /// \p Among is `Blocks` or `Warps`. With `Blocks`, \p Shape may also be a
  /// `launch` that is given.
  Uniformity(const Grid &Shape, Role Among);

  bool varies(const Value *V) const { return Varying.contains(V); }
  /// Whether threads may take different ways through an `if` or a loop.
  bool diverges(const Op &Control) const;
  /// Whether all threads come to \p O together, if any does.
  bool allReach(const Op &O) const;
  /// Whether one thread could do \p O for all.
  bool isSameForAll(Op &O) const;

private:
  void mark(const Value *V, bool Varies = true);
  void visit(Op &O);
  bool staysInWarp(const Op &O) const;
  std::optional<int64_t> phaseOf(Value *V, int64_t Slope) const;

  Grid Shape;
  bool ForWarps, MayLock;
  llvm::DenseSet<const Value *> Varying;
};

/// What decides the way through an `if` or a loop.
Value *conditionOf(const Op &Control);

} // namespace cuke::passes

#endif
