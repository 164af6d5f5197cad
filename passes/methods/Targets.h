#ifndef CUKE_PASSES_METHODS_TARGETS_H
#define CUKE_PASSES_METHODS_TARGETS_H

#include "passes/methods/Method.h"
#include "passes/raise/Updates.h"

namespace cuke::passes {

/// What some accesses of a loop touch through one base.
struct Reach {
  Value *Base;
  AccessList Accesses;
  /// None if only a look at the data can tell.
  std::optional<Span> Hull;
  /// As built.
  Int Low, High;
};

/// An array that a loop does nothing with but update.
struct Target : Reach {
  Type Ty;
  Combiner::Kind How;
  std::vector<Update> Updates;
  Attributes Attrs;
  Location Place;

  // As built: the copies of the bytes that are updated.
  Int Pitch;
  Value *Copies = nullptr;
  /// The offset of an element of the chunk's copy that stands for none.
  Int Spare;
};

/// The accesses of a loop whose iterations meet only in updates.
struct ScatterAccesses {
  /// False unless \p Root is such a loop.
  bool plan(Nest &Analysis, Op &Root);
  /// Builds the bounds of each target, and abandons if anything else reaches
  /// into one.
  void buildChecks(Code &C, Nest &Analysis, Op &Root);

  std::vector<Target> Targets;
  /// One for each of the other accesses that might reach a target.
  std::vector<Reach> Others;
  /// What must not overlap. `plan` decides, since by the time of `buildChecks`
  /// an access may go to a register instead.
  std::vector<std::pair<const Reach *, const Reach *>> Rivals;
  bool OthersWrite = false;

private:
  bool addTarget(Nest &Analysis, const Op &Root, llvm::ArrayRef<Op *> Sources);
};

/// Whether \p Loop updates some array that it does nothing else with.
bool updatesAnArray(const Function &F, Op &Loop);

} // namespace cuke::passes

#endif
