#ifndef CUKE_PASSES_THREADS_WARPMASKS_H
#define CUKE_PASSES_THREADS_WARPMASKS_H

#include "passes/threads/Threads.h"

namespace cuke::passes {

/// Gives each warp operation the lanes that reach it, which CUDA must be told.
/// They vote wherever they may part.
///
///   if c { tally v }   =>   m = vote c, all; if c { tally v, m }
///
/// Fails where lanes would wait in such a vote for others that are at a
/// barrier.
std::optional<Obstacle> addWarpMasks(Function &F, const Grid &Shape);

} // namespace cuke::passes

#endif
