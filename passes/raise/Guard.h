#ifndef CUKE_PASSES_RAISE_GUARD_H
#define CUKE_PASSES_RAISE_GUARD_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// Builds, ahead of the nest, whether its clauses and separations all hold.
Value *buildGuard(Nest &Analysis, Builder &B);

} // namespace cuke::passes

#endif
