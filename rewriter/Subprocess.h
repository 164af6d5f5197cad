#ifndef CUKE_REWRITER_SUBPROCESS_H
#define CUKE_REWRITER_SUBPROCESS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cuke::rewriter {

/// One of cuke's programs, run as `PATH INPUT OPTIONS... -o OUTPUT` in a
/// process of its own, so that neither a crash nor a hang can take the compiler
/// with it.
struct Subprocess {
  /// What messages call it: "the optimizer".
  llvm::StringRef Role;
  llvm::StringRef Path;
  unsigned TimeLimitSeconds;
  std::vector<std::string> Options;
  /// Whether what it prints is passed on to standard error.
  bool Echo = false;
  /// Zero for none.
  unsigned MemoryLimitMegabytes = 0;

  struct Ending {
    /// Negative after a crash.
    int Status;
    std::string Output;
    /// The signal, or else the first line printed, unless that was passed on.
    std::string Cause;
    /// All that it printed.
    std::string Messages;
  };

  /// An error, whose text is a reason and a remedy, means that the program did
  /// not start or did not end.
  llvm::Expected<Ending> run(llvm::StringRef Input) const;
};

} // namespace cuke::rewriter

#endif
