#ifndef CUKE_PASSES_CPU_PREFETCHROWS_H
#define CUKE_PASSES_CPU_PREFETCHROWS_H

#include "ir/IR.h"

namespace cuke::passes {

/// Ahead of each short loop whose start is read from memory, such as a row of a
/// sparse matrix, fetches what the rows soon after it will most likely read.
/// The processor does not run that far ahead, as it mispredicts each row's end.
///
///   for k from start[i]: f(v[k])
///   =>   prefetch v[start[i] + ahead];  for k from start[i]: f(v[k])
void prefetchRows(ir::Function &F);

} // namespace cuke::passes

#endif
