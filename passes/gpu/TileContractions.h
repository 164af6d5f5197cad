#ifndef CUKE_PASSES_GPU_TILECONTRACTIONS_H
#define CUKE_PASSES_GPU_TILECONTRACTIONS_H

#include "passes/Report.h"

namespace cuke::passes {

/// Gives each raised nest that is a `Contraction` a launch in which a block of
/// threads takes a tile of the sums. The block stages a few steps' inputs in
/// shared memory, and each thread keeps a small square of sums in registers.
/// The nest stays, for shapes that would fill too little of a tile.
///
///   generate i, j: c[i][j] = sum over k of a[i][k] * b[k][j]
///   =>   launch: for steps of k: stage a and b; sync; add to the sums; sync
void tileContractions(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
