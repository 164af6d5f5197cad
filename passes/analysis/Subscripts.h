#ifndef CUKE_PASSES_ANALYSIS_SUBSCRIPTS_H
#define CUKE_PASSES_ANALYSIS_SUBSCRIPTS_H

#include "passes/analysis/Conflicts.h"

namespace cuke::passes {

/// One side of a question: `Size` bytes at `Offset` from a pointer.
struct ByteRange {
  Polynomial Offset;
  int64_t Size = 0;
};

/// Adds to \p Question the rows that say that two ranges, measured from one
/// pointer, overlap.
///
/// isl cannot multiply unknowns, so i * ld + j becomes a row for i and a row
/// for j. That holds only while the j's differ by less than |ld|, which is
/// added to \p Provided. Returns false, adding nothing, where it cannot be made
/// to hold. With \p FixedRows, a constant counts as an ld too.
bool addOverlapRows(const ByteRange &First, const ByteRange &Second,
                    ConflictQuestion &Question, std::vector<Clause> &Provided,
                    Atoms &Table, const Op &Scope, bool FixedRows = false);

} // namespace cuke::passes

#endif
