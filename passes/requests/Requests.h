/// What the passes ask of a function's schedule, which this folder carries out.
#ifndef CUKE_PASSES_REQUESTS_REQUESTS_H
#define CUKE_PASSES_REQUESTS_REQUESTS_H

#include "passes/analysis/Effects.h"
#include "passes/requests/Choices.h"

namespace cuke::passes {

inline bool reshapesNest(RequestKind Kind) {
  return Kind == RequestKind::Reorder || Kind == RequestKind::Tile ||
         Kind == RequestKind::Buffer;
}

/// Whether \p Loop is the one that \p Name means, or a copy or part of it.
bool isCalled(const Op &Loop, const NamedLoop &Name);
bool mentions(const Request &Asked, const Op &Loop);
/// Whether any request mentions \p Loop.
bool isMentioned(const Function &F, const Op &Loop);
const Request *requestOn(const Function &F, const Op &Loop, RequestKind Kind);
/// A request for a loop inside \p Loop, and not for that one.
const Request *requestWithin(const Function &F, Op &Loop,
                             llvm::function_ref<bool(RequestKind)> Wanted);

/// Zero if \p Method is left to choose its size.
int64_t sizeAskedOf(const Function &F, Location Loop, RequestKind Method);

/// Whether \p Change, made to \p Loop, leaves room for all that was requested
/// of its nest. If not, and it was requested too, it is refused.
bool scheduleAllows(const Function &F, Report &Log, Op &Loop,
                    RequestKind Change);
/// Whether cuke may merge \p Loop with another, unasked.
bool scheduleAllowsFusion(const Function &F, Op &Loop);

/// Loops from the outside in, each within the one before.
using Band = llvm::SmallVector<Op *>;
/// For each copy within \p Root of the loops that \p Asked names, the band from
/// the outermost of them to the innermost. A band is empty if some are missing,
/// or they do not nest.
llvm::SmallVector<Band> findBands(Op &Root, const Request &Asked);

/// The name of \p Loop, in quotes.
std::string nameOf(const Function &F, const Op &Loop);

} // namespace cuke::passes

#endif
