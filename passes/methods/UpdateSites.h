#ifndef CUKE_PASSES_METHODS_UPDATESITES_H
#define CUKE_PASSES_METHODS_UPDATESITES_H

#include "passes/methods/Targets.h"

namespace cuke::passes {

/// Where each update of a loop goes, as a number that is cheap to compute. Two
/// updates of an array meet only if their numbers are equal.
struct UpdateSites {
  struct Site {
    const Target *Array;
    Update Pair;
    /// In the loop's body: the number of a row, or else an element's offset.
    Value *Place;
    /// For a row: the bytes to the next, and the offset within it.
    Value *Pitch;
    Polynomial Within;

    /// The same update in \p Copy of \p Root, which has the same stores.
    Update in(Op &Root, Op &Copy) const;
  };

  /// False if a place is not cheap to tell.
  bool add(Code &C, Nest &Analysis, Op &Root, const Target &Array);
  void abandonIfRowsOverlap(Code &C) const;

  std::vector<Site> All;

private:
  /// Each must be at least 0.
  std::vector<Int> Slack;
};

} // namespace cuke::passes

#endif
