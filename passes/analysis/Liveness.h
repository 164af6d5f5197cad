#ifndef CUKE_PASSES_ANALYSIS_LIVENESS_H
#define CUKE_PASSES_ANALYSIS_LIVENESS_H

#include "passes/analysis/Effects.h"
#include "llvm/ADT/DenseSet.h"

namespace cuke::passes {

/// Whether the results of \p O are what each of its blocks yields.
inline bool isBranch(const Op &O) {
  return O.is(OpKind::If) || O.is(OpKind::Try);
}

/// What some operations of a block need in order to run: their operands, the
/// branches and loops round them, and so on. Memory is not followed.
class Liveness {
public:
  explicit Liveness(Block &Body) : Body(Body) {}

  void need(Value *V);
  void need(Op *O);
  /// Finds all that follows from the needs so far.
  void propagate();

  bool needs(const Op *O) const { return LiveOps.contains(O); }
  bool needs(const Value *V) const { return LiveValues.contains(V); }

private:
  void needCarried(Op &Loop, unsigned Slot);
  void follow(Value *V);

  Block &Body;
  llvm::DenseSet<const Op *> LiveOps;
  llvm::DenseSet<const Value *> LiveValues;
  Values Pending;
};

} // namespace cuke::passes

#endif
