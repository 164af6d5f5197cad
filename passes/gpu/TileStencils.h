#ifndef CUKE_PASSES_GPU_TILESTENCILS_H
#define CUKE_PASSES_GPU_TILESTENCILS_H

#include "ir/IR.h"

namespace cuke::passes {

/// Gives each thread of a stencil a few neighbouring rows, and keeps in
/// registers the points that they share.
///
///   generate i: generate j: b[i][j] = a[i - 1][j] + a[i][j] + a[i + 1][j]
///     =>   generate i by 4: generate j: six loads; four stores
void tileStencils(ir::Function &F);

} // namespace cuke::passes

#endif
