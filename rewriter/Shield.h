#ifndef CUKE_REWRITER_SHIELD_H
#define CUKE_REWRITER_SHIELD_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace cuke::rewriter {

/// Wraps generated \p Code so that it gives no warnings, and so that the names
/// in it for which \p IsMacro holds are not expanded. Macros that start with
/// `CUKE_` or an underscore stay in force.
std::string shield(llvm::StringRef Code,
                   llvm::function_ref<bool(llvm::StringRef)> IsMacro);

} // namespace cuke::rewriter

#endif
