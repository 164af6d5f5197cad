#ifndef CUKE_PASSES_CPU_VECTORSCAN_H
#define CUKE_PASSES_CPU_VECTORSCAN_H

#include "ir/IR.h"

namespace cuke::passes {

/// Replaces \p Scan by a loop that scans a vector of \p Width bytes at a time.
void lowerScan(ir::Function &F, ir::Op &Scan, unsigned Width);

} // namespace cuke::passes

#endif
