#ifndef CUKE_PASSES_LOOPS_STRETCH_H
#define CUKE_PASSES_LOOPS_STRETCH_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Loops that follow one another in a block, with little between them.
using LoopRun = llvm::SmallVector<Op *>;

/// The runs of two or more loops in \p Body, and in its branches.
std::vector<LoopRun> findLoopRuns(Function &F, Block &Body);

/// The local arrays that are used only from the first of \p Run to the last.
Values temporariesOf(const LoopRun &Run);

/// Wraps a run of loops in one more, which runs once, so that what works on a
/// nest works on the run. At its end it unwraps that loop and all its copies.
class Stretch {
public:
  Stretch(Function &F, const LoopRun &Run);
  Stretch(const Stretch &) = delete;
  Stretch &operator=(const Stretch &) = delete;
  ~Stretch();

  Op &loop() const { return *Wrapper; }

private:
  Function &F;
  /// Is 1, but no pass can tell.
  Op *Count = nullptr;
  Op *Wrapper = nullptr;
};

/// Whether \p Loop gives the elements of a new vector their first value.
inline bool isFill(const Op &Loop) { return Loop.Loc.Line == 0; }

} // namespace cuke::passes

#endif
