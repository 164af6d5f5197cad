#ifndef CUKE_PASSES_CPU_PREFETCHGATHERS_H
#define CUKE_PASSES_CPU_PREFETCHGATHERS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// While a vector loop reads a row that an index array picked, fetches the row
/// that a later iteration will pick. No processor can guess that one.
///
///   for i: for j: f(x[at[i]][j])
///   =>   for i: for j: prefetch x[at[i + ahead]][j]; f(x[at[i]][j])
void prefetchGathers(Function &F);

} // namespace cuke::passes

#endif
