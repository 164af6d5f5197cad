#ifndef CUKE_PASSES_GPU_PLACEMENT_H
#define CUKE_PASSES_GPU_PLACEMENT_H

#include "passes/Report.h"

namespace cuke::passes {

/// What in the raised nest \p Root a GPU lacks, or would get wrong by more than
/// cuke's liberties allow.
std::optional<Obstacle> findUnsupported(const ir::Function &F, ir::Op &Root);

/// Whether \p Access is aligned to its size whenever its base is.
bool keepsAlignment(const ir::Op &Access);

} // namespace cuke::passes

#endif
