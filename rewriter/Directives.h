/// Reading a file as written, including the branches that Clang skipped and
/// that another compiler may take.
#ifndef CUKE_REWRITER_DIRECTIVES_H
#define CUKE_REWRITER_DIRECTIVES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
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

/// Where to open a brace that closes at \p End, so that it encloses the loop at
/// \p Begin whichever way conditionals go. That is before `#if`, here:
///
///   #if defined(__GNUC__) && !defined(__clang__)
///   #pragma GCC ivdep
///   #endif
///   for (...)
///
/// There is no such place if a conditional holds only part of the statements.
std::optional<unsigned> portableBegin(llvm::StringRef Text, unsigned Begin,
                                      unsigned End);

} // namespace cuke::rewriter

#endif
