/// Reading a file as written, including the branches that Clang skipped and
/// that another compiler may take.
#ifndef CUKE_REWRITER_DIRECTIVES_H
#define CUKE_REWRITER_DIRECTIVES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cuke::rewriter {

/// The tokens of one logical line, as slices of the file's text.
struct SourceLine {
  std::vector<llvm::StringRef> Tokens;

  /// Whether the line's first tokens are \p Prefix.
  bool startsWith(llvm::ArrayRef<llvm::StringRef> Prefix) const;
  bool isDirective() const { return startsWith({"#"}); }
};

/// The lines of \p Text that hold a token. A null must follow \p Text.
std::vector<SourceLine> splitIntoLines(llvm::StringRef Text);

} // namespace cuke::rewriter

#endif
