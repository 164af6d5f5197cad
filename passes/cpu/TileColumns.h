#ifndef CUKE_PASSES_CPU_TILECOLUMNS_H
#define CUKE_PASSES_CPU_TILECOLUMNS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Makes a `generate` walk memory in order, where its index runs along the rows
/// of an array and that of a loop within it runs down the columns.
///
///   generate j: s = 0; for i: s += a[i][j]; b[j] = s
///     =>   for each strip of j: s[:] = 0; for i: s[:] += a[i][:]; b[:] = s[:]
///
/// If other arrays go the other way, as in a transposition, it makes
/// tiles. The nest stays, for arrays that fit in the cache.
void tileColumns(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
