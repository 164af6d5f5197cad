#ifndef CUKE_TEST_UNIT_FUNCTIONS_H
#define CUKE_TEST_UNIT_FUNCTIONS_H

#include "ir/Parser.h"
#include "ir/Verifier.h"

namespace cuke::ir {

/// The first function of \p Text, which must parse.
inline std::unique_ptr<Function> parsed(llvm::StringRef Text) {
  return std::move(llvm::ExitOnError()(parse(Text, "test.ir")).front());
}

/// The first function of \p Text, which must also pass the verifier.
inline std::unique_ptr<Function> verified(llvm::StringRef Text) {
  std::unique_ptr<Function> F = parsed(Text);
  llvm::ExitOnError()(verify(*F));
  return F;
}

} // namespace cuke::ir

#endif
