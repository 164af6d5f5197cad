#ifndef CUKE_PASSES_REORDER_PERMUTE_H
#define CUKE_PASSES_REORDER_PERMUTE_H

#include "passes/raise/Nest.h"

namespace cuke::passes {

/// Whether the perfect nest \p Loops could be built in the order \p Wanted, as
/// far as trip counts and the loads between its loops go.
bool canPermute(Nest &Analysis, llvm::ArrayRef<Op *> Loops,
                llvm::ArrayRef<Op *> Wanted);

/// The first of \p Wanted whose trip count would not be known at its place.
const Op *findUnknownCount(llvm::ArrayRef<Op *> Loops,
                           llvm::ArrayRef<Op *> Wanted);

/// Rebuilds the nest in that order, and gives its new loops. Each may hand the
/// values that it carries on to the next.
llvm::SmallVector<Op *> permute(Function &F, llvm::ArrayRef<Op *> Loops,
                                llvm::ArrayRef<Op *> Wanted);

} // namespace cuke::passes

#endif
