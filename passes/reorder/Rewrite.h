#ifndef CUKE_PASSES_REORDER_REWRITE_H
#define CUKE_PASSES_REORDER_REWRITE_H

#include "passes/raise/Trial.h"

namespace cuke::passes {

/// Changes to a loop, each allowed by an analysis of its own, under one guard.
class Rewrite : public Trial {
public:
  using Trial::Trial;

  /// False if the loop is not one whose parts may be reordered.
  bool begin(llvm::function_ref<void(Op &)> Prepare = nullptr);
  /// Runs \p Change on a new analysis of all within the gate. If it succeeds,
  /// what it required joins the guard.
  bool step(llvm::function_ref<bool(Nest &)> Change);
  /// Adds \p Condition, from ahead of the gate, to the guard.
  void require(Value *Condition) {
    Passes = Builder(F, Gate).both(Passes, Condition);
  }
  /// Replaces the original loop, and gives the block that holds the new ones.
  Block &finish(bool OnDevice);

private:
  Value *Passes = nullptr;
};

/// Sends \p Access to the same offset in the array \p Base.
void rebase(Function &F, Op &Access, Value *Base);

} // namespace cuke::passes

#endif
