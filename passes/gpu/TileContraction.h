#ifndef CUKE_PASSES_GPU_TILECONTRACTION_H
#define CUKE_PASSES_GPU_TILECONTRACTION_H

#include "passes/Report.h"

namespace cuke::passes {

/// Gives each raised nest that is a `Contraction` a launch in which a block of
/// threads takes a tile of the sums. The block stages a few steps' inputs in
/// shared memory, and each thread keeps a small square of sums in registers.
/// The nest stays, for shapes that would fill too little of a tile.
void tileContractions(ir::Function &F, Report &Log);

} // namespace cuke::passes

#endif
