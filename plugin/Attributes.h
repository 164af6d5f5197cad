/// The attributes `cuke::kernel`, `cuke::strict` and `cuke::require`.
#ifndef CUKE_PLUGIN_ATTRIBUTES_H
#define CUKE_PLUGIN_ATTRIBUTES_H

#include <cstdint>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cuke::plugin {

/// Teaches Clang the attributes. Call it before anything is parsed.
void registerAttributes();

/// Reports, as errors, the misuses that show only once the whole translation
/// unit is parsed: `strict` or `require` without `kernel`, and coroutines.
void checkAttributes(clang::ASTContext &Context);

enum class Mark : uint8_t { Kernel, Strict, Require };

/// Whether any declaration of \p Function, or of its template, has \p Which.
bool hasMark(const clang::FunctionDecl &Function, Mark Which);

} // namespace cuke::plugin

#endif
