/// Editing, quoting and writing source text.
#ifndef CUKE_REWRITER_TEXT_H
#define CUKE_REWRITER_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cuke::rewriter {

/// Puts `Text` in the place of `Length` bytes.
struct Edit {
  unsigned Offset = 0, Length = 0;
  std::string Text;
};

/// \p Source with \p Edits made, and without a byte order mark. Edits at one
/// offset keep their order; one that starts inside another is dropped.
std::string applyEdits(llvm::StringRef Source, llvm::ArrayRef<Edit> Edits);

/// Ends \p Text in such a way that whatever is appended starts a new line.
void finishLine(std::string &Text);

/// A string literal that holds \p Text.
std::string quote(llvm::StringRef Text);

/// A `#line` directive, with its newline.
std::string lineDirective(unsigned Line, llvm::StringRef File);

/// Replaces the file at \p Path in one step, or leaves it alone.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace cuke::rewriter

#endif
