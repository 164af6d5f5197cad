#ifndef CUKE_PASSES_ANALYSIS_DOMAIN_H
#define CUKE_PASSES_ANALYSIS_DOMAIN_H

#include "passes/analysis/IndexForms.h"

namespace cuke::passes {

/// What holds whenever an operation runs, as told by the loops and conditions
/// round it. It may allow more than can really happen.
struct Domain {
  std::vector<Polynomial> NonNegative, NonZero;

  /// Adds what follows from being in the counted \p Loop.
  void enterLoop(const Op &Loop, Atoms &Table, IndexForms &Forms);
  /// Adds what follows from \p Condition being \p Truth. Returns whether that
  /// says all that the condition does.
  bool assume(Value *Condition, bool Truth, Atoms &Table);

  friend bool operator==(const Domain &, const Domain &) = default;

private:
  void addNonNegative(const Polynomial &P, Atoms &Table, IndexForms &Forms);
  void addNonZero(const Polynomial &P);
};

} // namespace cuke::passes

#endif
