#ifndef CUKE_PASSES_GPU_INTERLEAVE_H
#define CUKE_PASSES_GPU_INTERLEAVE_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// How many loads a thread must have in flight for a GPU's memory to be busy.
inline constexpr int64_t LoadsInFlight = 4;

/// Whether \p Loop does little but stream through memory.
bool isStreaming(Op &Loop);

/// Makes the shared \p Loop run four far iterations in step, loads first, which
/// the CUDA compiler may not do as it cannot tell arrays apart.
///
///   for i < n: y[i] = x[i]   =>   for i < q: a = x[i], b = x[i + q], ...
///                                            y[i] = a, y[i + q] = b, ...
///                                 for the rest: y[i] = x[i]
///
/// \p Host must come after the trip count. Gives the longer of the two new
/// ones.
Value *interleave(Op &Loop, Builder &Host);

} // namespace cuke::passes

#endif
