#ifndef CUKE_PASSES_METHODS_TURNS_H
#define CUKE_PASSES_METHODS_TURNS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Whether each value that \p Loop carries is swapped or toggled.
bool onlyTakesTurns(const Op &Loop);

/// Where the steps of \p Loop write to arrays by turns, as `u[t % 2]` and
/// `u[now = 1 - now]` do, makes it pass those numbers round as carried values.
///
///   for t: f(u[t % 2])   =>   a = 0; b = 1; for t: f(u[a]); swap(a, b)
void carryTurns(Function &F, Op &Loop);

} // namespace cuke::passes

#endif
