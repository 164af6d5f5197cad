#ifndef CUKE_EMIT_CPU_EFFECTSTABLE_H
#define CUKE_EMIT_CPU_EFFECTSTABLE_H

#include "ir/IR.h"

namespace cuke::emit {

/// For the function `f`, the text of the cuke_rt_effects `f_effects`, from
/// which CUKE_VERIFY learns the names and types of what `f` stores. It is only
/// data, which costs next to nothing to compile.
std::string effectsTable(ir::Function &F);

} // namespace cuke::emit

#endif
