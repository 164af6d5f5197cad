#ifndef CUKE_PASSES_RAISE_TRIAL_H
#define CUKE_PASSES_RAISE_TRIAL_H

#include "passes/Report.h"
#include "passes/raise/Nest.h"

namespace cuke::passes {

/// A copy of a loop, just ahead of it, that may be rewritten under a guard:
///
///   if (trial) { hoisted code; if (gate) { the loop; what follows from it } }
///
/// Unless it is committed, all is left as it was.
class Trial {
public:
  Trial(Function &F, Op &Original) : F(F), Original(Original) {}
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial();

  /// Makes the copy, and simplifies it as only a guard allows. \p Prepare may
  /// change or replace it, and put code ahead of the guard. False unless it is
  /// a `for`.
  bool isolate(llvm::function_ref<void(Op &)> Prepare = nullptr);
  /// Adds to what \p Analysis requires all that the copy takes for granted.
  std::optional<Obstacle> settleAssumptions(Nest &Analysis);
  /// Lets the copy run where \p Passes, which is built ahead of the gate.
  void open(Value *Passes);

  struct WayBack {
    bool OnDevice = false;
    /// Whether code within the gate may abandon it.
    bool FromWithin = false;
    /// Whether a copy of the original is better than the user's own code.
    bool KeepsCopy = false;
    /// What `save` gave.
    Values Saved;
  };
  /// Replaces the original. Gives the copy of it that runs if the guard fails,
  /// or null if the function is then abandoned.
  Op *commit(const WayBack &How);

  Function &F;
  Op &Original;
  Op *Outer = nullptr, *Gate = nullptr, *Root = nullptr;

private:
  /// Conditions that must hold even if the loop does not run.
  Values Preconditions;
};

/// A wrapper gathers the needs of one nest in each `try`. If this one is
/// abandoned, so is the one round it.
void moveIntoTry(Function &F, Op &Nest);

/// Whether a loop lies round \p O.
bool isRepeated(const Op &O);

} // namespace cuke::passes

#endif
