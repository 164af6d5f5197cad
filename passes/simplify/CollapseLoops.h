#ifndef CUKE_PASSES_SIMPLIFY_COLLAPSELOOPS_H
#define CUKE_PASSES_SIMPLIFY_COLLAPSELOOPS_H

#include "passes/analysis/Effects.h"

namespace cuke::passes {

/// Makes one loop of \p Outer and the flat loop within it, if their indices
/// only count elements. The order stays as it was. Gives the new loop, or null.
///
///   for x: for c < 3: out[3 * x + c] = f(in[3 * x + c + 3])
///   =>   for k: out[k] = f(in[k + 3])
Op *collapseLoops(Function &F, Op &Outer);

/// Does so for raised loops within others, such as an image's pixels and their
/// channels, where the inner one may well be shorter than a vector.
void collapseRows(Function &F);

} // namespace cuke::passes

#endif
