#ifndef CUKE_REWRITER_REWRITE_H
#define CUKE_REWRITER_REWRITE_H

#include "rewriter/Text.h"
#include "clang/Basic/SourceLocation.h"
#include <map>
#include <vector>

namespace cuke::rewriter {

/// The changes that make a translation unit call generated code.
struct Rewrite {
  /// For the very top, before the user's macros, and for the very end.
  std::string Prelude, Epilogue;
  /// For each inclusion of a file. No edit moves a line.
  std::map<clang::FileID, std::vector<Edit>> Edits;
  /// Whether a kernel has [[cuke::require]], so that giving up is an error.
  bool Required = false;

  bool empty() const { return Edits.empty(); }
};

} // namespace cuke::rewriter

#endif
