#ifndef CUKE_PASSES_LOOPS_SEGMENTS_H
#define CUKE_PASSES_LOOPS_SEGMENTS_H

#include "passes/loops/Code.h"

namespace cuke::passes {

/// A loop over rows each of which begins where the one before ends:
///
///   for i: for k from start[i] up to start[i + 1]
struct Segments {
  Op *Rows;
  /// The loads of `start[i]` and `start[i + 1]`.
  Value *Low, *High;
  /// Where the first row begins and the last ends, if there are rows.
  Value *First = nullptr, *Last = nullptr;

  /// Whether \p Loop runs once in each row, over just its entries.
  bool isRow(const Op &Loop) const;
  void loadEnds(Builder B);
  /// These two need `loadEnds`.
  Int entries(Code &C) const;
  Int entriesBefore(Code &C, Int Row) const;
  /// Whether no row ends before it begins.
  Value *buildOrderCheck(Builder B, bool Raised) const;
};

std::optional<Segments> findSegments(Op &Loop);

} // namespace cuke::passes

#endif
