#ifndef CUKE_PASSES_RAISE_EXPLAIN_H
#define CUKE_PASSES_RAISE_EXPLAIN_H

#include "passes/Report.h"
#include "passes/raise/Nest.h"

namespace cuke::passes {

/// What the user calls the memory, in quotes.
std::string nameOf(const Access &Of);

Obstacle unknownTripCount();
Obstacle unknownTripCount(llvm::StringRef Loop);
Obstacle counterMayWrap();
Obstacle tooFewIterations();
Obstacle tooManyAccesses();
Obstacle buffersChangePlaces();
/// \p Write and \p Other could not be kept apart.
Obstacle conflictBetween(const Nest &Analysis, const Access &Write,
                         const Access &Other);
/// \p Later would come before \p Earlier, and may touch the same element.
Obstacle reversal(const Nest &Analysis, const Access &Earlier,
                  const Access &Later);
/// \p Other may touch an element that \p Copied takes from a buffer.
Obstacle staleCopy(const Nest &Analysis, const Access &Copied,
                   const Access &Other);
/// \p Read would need checking, but what the nest writes cannot be saved.
Obstacle uncheckableRead(const Access &Read, const Access &Write);

/// What the nest checks at run time, or empty.
std::string describeChecks(const Nest &Analysis);

} // namespace cuke::passes

#endif
