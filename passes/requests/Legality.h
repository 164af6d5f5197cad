/// Whether the iterations of a band may run in another order, and if not, which
/// dependence forbids it.
#ifndef CUKE_PASSES_REQUESTS_LEGALITY_H
#define CUKE_PASSES_REQUESTS_LEGALITY_H

#include "passes/loops/Dependences.h"
#include "passes/requests/Requests.h"

namespace cuke::passes {

/// An obstacle unless each of \p Later may run before each of \p Earlier, in
/// one run of \p Within and where \p When holds. The rows take the later first.
std::optional<Obstacle> whyNotOvertake(Nest &Analysis, const AccessList &Later,
                                       const AccessList &Earlier,
                                       const Op &Within,
                                       llvm::ArrayRef<Row> When = {});

/// An obstacle unless an iteration of \p Outer may overtake an earlier one that
/// is further on in \p Inner, where each of \p Level has one index in both.
/// Updates that commute may.
std::optional<Obstacle> whyNotCross(Nest &Analysis, const Op &Outer,
                                    const Op &Inner,
                                    llvm::ArrayRef<Op *> Level = {});

/// An obstacle unless the values that \p Loop carries are reductions, whose
/// terms may come in any order.
std::optional<Obstacle> whyOrderMatters(Function &F, Op &Loop);

Obstacle boundsVary(const Function &F, const Op &Loop);

} // namespace cuke::passes

#endif
