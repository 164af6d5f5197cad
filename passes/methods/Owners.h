#ifndef CUKE_PASSES_METHODS_OWNERS_H
#define CUKE_PASSES_METHODS_OWNERS_H

#include "passes/loops/Staging.h"
#include "passes/methods/UpdateSites.h"

namespace cuke::passes {

/// Runs a loop of updates on threads with no copies. Each thread owns some rows
/// or elements of each array, looks at every iteration, and makes the updates
/// that go there. So each element takes its updates in the order written.
class Owners {
public:
  /// None unless the places of an iteration's updates are cheap to tell. The
  /// targets must have their bounds.
  static std::optional<Owners> plan(Code &C, Nest &Analysis, Op &Root,
                                    llvm::ArrayRef<Target> Targets);

  /// Whether what is added comes from a contraction whose matrix an index
  /// picks.
  bool holdsContraction() const { return Sums.has_value(); }
  void build();

private:
  Owners(Code &C, Op &Root) : C(C), Root(Root) {}
  Int owns(const UpdateSites::Site &Each, Rebuilder &Copy, Int Thread);
  Op *buildUpdates(Int Thread, Int Count, llvm::function_ref<Int(Int)> IndexAt);
  void buildThreads(Int First, Int Count, Value *Staged);

  Code &C;
  Op &Root;
  UpdateSites Sites;
  std::optional<StagedSums> Sums;
  Int Threads;
};

} // namespace cuke::passes

#endif
