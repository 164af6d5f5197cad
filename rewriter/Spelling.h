/// Names for types and template arguments that mean the same to every compiler,
/// at global scope at the end of the translation unit. Closures, local classes
/// and private members have none.
#ifndef CUKE_REWRITER_SPELLING_H
#define CUKE_REWRITER_SPELLING_H

#include <optional>
#include <string>

namespace clang {
class QualType;
class TemplateArgument;
} // namespace clang

namespace cuke::rewriter {

std::optional<std::string> spell(clang::QualType Type);
std::optional<std::string> spell(const clang::TemplateArgument &Argument);

} // namespace cuke::rewriter

#endif
