#ifndef CUKE_PASSES_ANALYSIS_REACHABILITY_H
#define CUKE_PASSES_ANALYSIS_REACHABILITY_H

#include "ir/Builder.h"
#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// A condition, known before a loop starts, under which an operation within it
/// runs in the first iteration.
class EntryCondition {
public:
  /// None if it depends on what happens in \p Loop.
  static std::optional<EntryCondition> of(const Op &Inner, const Op &Loop);

  /// The values that it is made of.
  Values inputs() const;
  llvm::ArrayRef<Value *> tripCounts() const { return Counts; }
  /// Null if it always holds.
  Value *build(Builder &B) const;

  friend bool operator==(const EntryCondition &,
                         const EntryCondition &) = default;
  /// Whether this holds whenever \p Other does.
  bool followsFrom(const EntryCondition &Other) const;

private:
  llvm::SmallVector<std::pair<Value *, bool>> Tests;
  /// Trip counts that must be positive.
  Values Counts;
};

} // namespace cuke::passes

#endif
