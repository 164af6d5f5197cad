#ifndef CUKE_PASSES_RAISE_CHECKEDREADS_H
#define CUKE_PASSES_RAISE_CHECKEDREADS_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// Lets a nest run although the reach of some reads, such as x[column[k]], is
/// unknown. Each is checked as it runs, and abandons the nest before it would
/// read what the nest writes. The memory written is saved first, to be put back
/// in that case.
class CheckedReads {
public:
  /// Adds to the guard what saving needs. Fails unless \p Writes, the stores of
  /// \p Root, fill known ranges without gaps: only then is it safe to copy
  /// them.
  static std::optional<CheckedReads>
  plan(Nest &Analysis, Op &Root, llvm::ArrayRef<const Access *> Writes);

  void insertChecks();
  /// Whether the checks could be a pass of their own, and a small part of the
  /// work. Nothing then needs saving.
  bool mayCheckAhead(Op &Root) const;
  /// Moves them into that pass, and gives whether all of them hold.
  Value *checkAhead(Builder B, Op &Root) const;

  /// The start and i64 size of each range to save, built ahead of the nest.
  llvm::SmallVector<std::pair<Value *, Value *>> buildRanges() const;

private:
  /// By base pointer.
  using Ranges = llvm::MapVector<Value *, Span>;

  explicit CheckedReads(Nest &Analysis) : Analysis(&Analysis) {}
  Value *buildQuickTest(Builder &B, Value *From, const Span &Reach,
                        const Ranges &Avoided) const;
  Op *insertCheck(const Access &Read,
                  llvm::ArrayRef<const Access *> Writes) const;

  Nest *Analysis;
  Ranges Written;
  /// Each is an `if` that abandons the nest.
  llvm::SmallVector<Op *> Checks;
};

} // namespace cuke::passes

#endif
