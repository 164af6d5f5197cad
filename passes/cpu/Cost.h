#ifndef CUKE_PASSES_CPU_COST_H
#define CUKE_PASSES_CPU_COST_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// The vector widths, in bytes, that code is generated for: SSE2 or NEON, AVX2,
/// and AVX-512.
inline constexpr unsigned VectorWidths[] = {16, 32, 64};
inline constexpr int64_t CacheLine = 64;
/// The width for which chunks are sized, and which the report describes.
inline constexpr unsigned TypicalWidth = 32;

/// Roughly how many simple instructions \p O takes, apart from its blocks, on a
/// processor whose vectors have \p Width bytes.
double ownCost(const Op &O, unsigned Width);

/// The cost of \p Body, given that of each loop that it holds directly.
double blockCost(const Block &Body, unsigned Width,
                 llvm::function_ref<double(const Op &)> LoopCost);
double blockCost(const Block &Body, unsigned Width);

/// Whether the trip count of \p Loop is read from memory anew each time, as for
/// the rows of a sparse matrix. Such loops tend to be short.
bool isRagged(const Op &Loop);

/// The accesses of whole vectors that a usual iteration of \p Loop makes.
llvm::SmallVector<Op *> usualVectorAccesses(Op &Loop);

/// The trip count of \p Loop, or a guess.
double expectedCount(const Op &Loop);

} // namespace cuke::passes

#endif
