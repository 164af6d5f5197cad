#ifndef CUKE_PASSES_SIMPLIFY_FOLD_H
#define CUKE_PASSES_SIMPLIFY_FOLD_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// A simpler value for the result of the pure scalar \p O, built just before
/// it, or null. It is the result itself where \p O was changed in place.
Value *foldValue(Function &F, Op &O);

/// The same for `join`, `broadcast` and `usually_one`.
Value *foldExtent(Function &F, Op &O);

/// The same for `pow` with a small exponent that is whole or ends in a half.
Value *foldPower(Function &F, Op &Pow);

/// Simplifies the load or store \p Access, which may be erased.
bool foldAccess(Function &F, Op &Access);

/// Simplify \p O, which may be erased, once its blocks have been folded.
bool foldIf(Function &F, Op &If);
bool foldLoop(Function &F, Op &Loop);

} // namespace cuke::passes

#endif
