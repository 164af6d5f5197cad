/// Runs the IR, and so defines its meaning. It uses every freedom that the IR
/// leaves, so that a false promise changes the result.
#ifndef CUKE_IR_INTERPRETER_H
#define CUKE_IR_INTERPRETER_H

#include "ir/Memory.h"

namespace cuke::ir {

struct RunOptions {
  /// Runs independent loops that carry nothing backwards, and `reduce` in
  /// several runs that its combiners merge.
  bool Reorder = true;
  /// The body that each `parallel` runs, or its last if it has too few.
  unsigned ParallelBody = 0;
  uint64_t StepLimit = 10'000'000;
  /// Every byte of an unspecified value: undef, a lane that is masked off, a
  /// new alloca. This one makes numbers that are too large to miss.
  uint8_t Junk = 0x7b;
  /// Takes an `exact` cast that changes its value for a false assumption.
  bool CheckExactCasts = false;
};

enum class Outcome : uint8_t {
  Finished,
  Abandoned,
  Failed,
  FalseAssumption,
  Trapped,
  OutOfBounds,
  OutOfSteps,
};

/// What the function did, as in "the function abandons".
llvm::StringRef describe(Outcome End);

struct RunResult {
  Outcome End = Outcome::Finished;
  /// Where the run stopped, unless it finished.
  const Op *StoppedAt = nullptr;
  Tuple Results;
};

/// Runs \p F, which must pass the verifier, with one argument for each of its
/// parameters. It may touch \p Outside, its own allocas and its tables.
RunResult interpret(const Function &F, llvm::ArrayRef<Lanes> Arguments,
                    Memory &Outside, const RunOptions &Options = {});

} // namespace cuke::ir

#endif
