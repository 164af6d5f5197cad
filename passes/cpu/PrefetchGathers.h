#ifndef CUKE_PASSES_CPU_PREFETCHGATHERS_H
#define CUKE_PASSES_CPU_PREFETCHGATHERS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// While a vector loop reads a row that an index array picked, fetches the row
/// that a later iteration will pick. No processor can guess that one.
void prefetchGathers(Function &F);

} // namespace cuke::passes

#endif
