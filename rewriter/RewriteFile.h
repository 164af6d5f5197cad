#ifndef CUKE_REWRITER_REWRITEFILE_H
#define CUKE_REWRITER_REWRITEFILE_H

#include "rewriter/CompileCommand.h"
#include "rewriter/Options.h"
#include <optional>

namespace cuke::rewriter {

struct RewrittenFile {
  std::string Text;
  /// Every file that was read, the source first.
  std::vector<std::string> Dependencies;
};

/// Parses the source of \p Command with Clang, and rewrites it for any
/// compiler. Returns nothing after printing errors.
std::optional<RewrittenFile> rewriteFile(const CompileCommand &Command,
                                         const Options &Opts);

/// False if nothing in the translation unit can be one of cuke's attributes.
/// Only preprocesses, and prints nothing.
bool mayHaveKernels(const CompileCommand &Command);

} // namespace cuke::rewriter

#endif
