#ifndef CUKE_PASSES_THREADS_ROWS_H
#define CUKE_PASSES_THREADS_ROWS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Readies for vectors each phase within \p Body. Its row, the loop along x, is
/// cut up where the threads divide their index, and shortened where they test
/// it. A guard shows that no index wraps round.
///
///   generate x < 256: if x < half: s[x] += s[x + half]
///     =>   generate x < min(half, 256): s[x] += s[x + half]
void shapeRows(Function &F, Block &Body);

} // namespace cuke::passes

#endif
