#ifndef CUKE_PASSES_RAISE_KEEPINREGISTERS_H
#define CUKE_PASSES_RAISE_KEEPINREGISTERS_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// Moves to a local each location that \p Loop accesses at a fixed address and
/// that nothing else in it disturbs, and drops those accesses from \p Accesses.
///
///   for k: c[i] += a[k]   =>   t = c[i]; for k: t += a[k]; c[i] = t
///
/// The location is read only if the loop would have touched it, and written
/// only if the loop would have written it.
void keepInRegisters(Nest &Analysis, Op &Loop,
                     llvm::SmallVectorImpl<const Access *> &Accesses);

} // namespace cuke::passes

#endif
