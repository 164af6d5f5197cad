#ifndef CUKE_REWRITER_RECOMPILE_H
#define CUKE_REWRITER_RECOMPILE_H

#include "rewriter/Rewrite.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuke::rewriter {

/// Compiles the rewritten text in a second instance of Clang, and makes that
/// the output of \p Compiler, which has parsed the user's text but has not yet
/// run its back end.
///
/// So diagnostics and dependencies come from the text as the user wrote it, and
/// a file with no kernel is parsed once. After an error \p Compiler goes on as
/// it would without cuke.
llvm::Error compileInstead(clang::CompilerInstance &Compiler,
                           const Rewrite &Changes);

/// Whether the second instance is running. It loads the plugin too.
bool isRecompiling();

/// False under -fsyntax-only and the like, where nothing is compiled instead.
bool generatesCode(const clang::CompilerInstance &Compiler);

/// Adds \p Paths to the dependency file that \p Compiler writes, if any.
void addDependencies(clang::CompilerInstance &Compiler,
                     llvm::ArrayRef<std::string> Paths);

} // namespace cuke::rewriter

#endif
