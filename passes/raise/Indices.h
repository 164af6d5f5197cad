#ifndef CUKE_PASSES_RAISE_INDICES_H
#define CUKE_PASSES_RAISE_INDICES_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// Rewrites each address of the nest as its polynomial, in i64. Under the guard
/// no index wraps, so the two are equal. With \p KeepBuffers, an address still
/// stems from the `buffer` that bounds it.
void normalizeAddresses(Nest &Analysis, bool KeepBuffers);

/// The same for the accesses of loops that were not raised, assuming nothing.
/// Compilers make poor code of narrow indices that may wrap, as the IR's may.
void normalizeSequentialAddresses(Function &F);

/// Turns (i + 1) % n into a test and a subtraction, where the guard can ensure
/// that the dividend lies from 0 up to 2n.
void cheapenRemainders(Nest &Analysis);

} // namespace cuke::passes

#endif
