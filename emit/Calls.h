/// The program's own functions that generated code calls.
#ifndef CUKE_EMIT_CALLS_H
#define CUKE_EMIT_CALLS_H

#include "ir/IR.h"

namespace cuke::emit {

std::string hostNameOf(const ir::Op &Call);
std::string deviceNameOf(const ir::Op &Call);

/// Generated code comes before the program's declarations, so it makes its own,
/// for the same symbols.
std::string declareCallees(ir::Function &F);
std::string defineCudaCallees(ir::Op &Launch);

} // namespace cuke::emit

#endif
