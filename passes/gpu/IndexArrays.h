#ifndef CUKE_PASSES_GPU_INDEXARRAYS_H
#define CUKE_PASSES_GPU_INDEXARRAYS_H

#include "ir/IR.h"

namespace cuke::passes {

/// Gives each `launch` its arrays as arguments, and turns each address in it
/// into an array and an index. What all threads would compute alike moves to
/// the host.
///
///   load a + i * (4 * n) + 4 * j + 4   =>   load a' + (i * n + j + 1) * 4
void indexArrays(ir::Function &F);

} // namespace cuke::passes

#endif
