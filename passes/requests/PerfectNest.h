#ifndef CUKE_PASSES_REQUESTS_PERFECTNEST_H
#define CUKE_PASSES_REQUESTS_PERFECTNEST_H

#include "passes/reorder/Rewrite.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {

/// Gives what lies between \p Loops nests of its own, before and after them.
/// Values pass from one to the next in arrays.
///
///   for j: s = 0; for k: s += f(j, k); y[j] = s
///     =>   for j: s[j] = 0;  for j: for k: s[j] += f(j, k);
///          for j: y[j] = s[j]
///
/// Only arithmetic stays between them, and loads that nothing in the band
/// changes. Each operation keeps its operands, so no rounding changes.
std::optional<Obstacle> makePerfect(Rewrite &Trial, const Band &Loops);

/// Whether \p Loops have that shape. It says nothing about the loads.
bool isPerfect(const Band &Loops);

} // namespace cuke::passes

#endif
