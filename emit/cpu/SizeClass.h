#ifndef CUKE_EMIT_CPU_SIZECLASS_H
#define CUKE_EMIT_CPU_SIZECLASS_H

#include "ir/IR.h"
#include <set>

namespace cuke::emit {

/// For the function `f`, the text of
///
///   u64 f_size(parameters...)
///
/// which hashes the bit lengths of the numbers that the lengths of its loops
/// come from. It follows `f` as far as its first loop or store, so it reads
/// only what `f` would.
std::string sizeClassFunction(const ir::Function &F,
                              std::set<std::string> &Declarations);

} // namespace cuke::emit

#endif
