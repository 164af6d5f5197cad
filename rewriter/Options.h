#ifndef CUKE_REWRITER_OPTIONS_H
#define CUKE_REWRITER_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cuke::rewriter {

/// The options that the plugin and cuke-rewrite share; see docs/usage.md.
struct Options {
  bool PrintReport = false;
  std::string ReportFile;
  bool DumpIR = false;
  bool DumpCode = false;
  /// For one run of the optimizer.
  unsigned TimeLimitSeconds = 30;
  std::string Optimizer;

  /// The defaults, for the library or program at \p InstalledFile.
  static Options defaultsFor(llvm::StringRef InstalledFile);

  /// Takes `NAME` or `NAME=VALUE`.
  llvm::Error set(llvm::StringRef Option);
};

} // namespace cuke::rewriter

#endif
