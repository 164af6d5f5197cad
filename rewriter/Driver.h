#ifndef CUKE_REWRITER_DRIVER_H
#define CUKE_REWRITER_DRIVER_H

#include "rewriter/Options.h"
#include "rewriter/Rewrite.h"

namespace clang {
class CompilerInstance;
class DiagnosticsEngine;
} // namespace clang

namespace cuke::rewriter {

/// Who will compile the rewritten text.
enum class Reader : uint8_t {
  /// The Clang that parsed it, from buffers in memory.
  SameCompiler,
  /// Any compiler, from one file.
  AnyCompiler,
};

/// Lifts and optimizes the kernels that \p Compiler has parsed, gives the
/// warnings and the report, and says how to change the text. The result is
/// empty after an error.
Rewrite optimizeKernels(clang::CompilerInstance &Compiler, const Options &Opts,
                        Reader For);

/// Gives \p Cause, if any, as a warning from cuke, or as an error if \p
/// Required.
void diagnose(clang::DiagnosticsEngine &Diags, bool Required,
              llvm::Error Cause);

} // namespace cuke::rewriter

#endif
