#ifndef CUKE_IR_PARSER_H
#define CUKE_IR_PARSER_H

#include "ir/IR.h"
#include "llvm/Support/Error.h"

namespace cuke::ir {

/// Reads functions in the text form of docs/ir.md, and does not verify them.
/// An error reads "BufferName:line:column: what is wrong". An operation with no
/// `loc` gets its own place in \p Text.
llvm::Expected<std::vector<std::unique_ptr<Function>>>
parse(llvm::StringRef Text, llvm::StringRef BufferName);

/// A function that shares nothing with \p F, and has the same text.
std::unique_ptr<Function> copyOf(const Function &F);

} // namespace cuke::ir

#endif
