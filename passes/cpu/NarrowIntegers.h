#ifndef CUKE_PASSES_CPU_NARROWINTEGERS_H
#define CUKE_PASSES_CPU_NARROWINTEGERS_H

#include "ir/IR.h"

namespace cuke::passes {

/// Undoes C++'s promotion to int in raised loops, where 16 bits give the same
/// result, so that a vector holds twice as many elements.
///
///   u8((i32(a) + i32(b) + 1) >> 1)   =>   u8((u16(a) + u16(b) + 1) >> 1)
void narrowIntegers(ir::Function &F);

} // namespace cuke::passes

#endif
