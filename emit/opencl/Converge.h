#ifndef CUKE_EMIT_OPENCL_CONVERGE_H
#define CUKE_EMIT_OPENCL_CONVERGE_H

#include "ir/IR.h"

namespace cuke::emit {

/// Makes all threads of a block come to each barrier and warp operation of the
/// user's \p Launch, as OpenCL's barrier demands. Those that would not have
/// come idle in between.
///
///   if c { a; sync; b }   =>   if c { a }; sync; if c { b }
///   while c { sync }      =>   while (tally max c) { sync }
///
/// Needs the masks of warp operations, which keep idle lanes out of them. Adds
/// only `tally`s of a block's i32 that are 0 or 1.
void converge(ir::Function &F, ir::Op &Launch);

} // namespace cuke::emit

#endif
