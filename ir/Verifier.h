#ifndef CUKE_IR_VERIFIER_H
#define CUKE_IR_VERIFIER_H

#include "ir/IR.h"
#include "llvm/Support/Error.h"

namespace cuke::ir {

/// Checks the counts and types of operands and results, the shape of blocks,
/// and that each value is in scope where it is used. It takes promises, such as
/// the independence of a `generate`, on trust: the interpreter tests those.
llvm::Error verify(const Function &F);

/// An error that gives the place of \p O, \p Message and the operation's text.
llvm::Error errorAt(const Function &F, const Op &O, const llvm::Twine &Message);

} // namespace cuke::ir

#endif
