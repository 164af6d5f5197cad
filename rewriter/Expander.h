#ifndef CUKE_REWRITER_EXPANDER_H
#define CUKE_REWRITER_EXPANDER_H

#include "rewriter/Rewrite.h"
#include "clang/Basic/FileEntry.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuke::rewriter {

/// Turns a rewritten translation unit into one file that compiles from any
/// folder. A header that changes, and each that leads to it, takes the place of
/// its #include under #line. Other relative includes become absolute.
class Expander {
public:
  /// Watches \p PP, which must not have started.
  explicit Expander(clang::Preprocessor &PP);

  std::string expand(const Rewrite &Changes);

  /// The absolute path of every file that was read, the main file first.
  std::vector<std::string> dependencies() const;

private:
  class Recorder;

  /// An #include that the preprocessor obeyed.
  struct Inclusion {
    clang::FileID Includer;
    unsigned Begin, End;
    clang::FileEntryRef File;
    /// Invalid if a guard or `#pragma once` kept the file out.
    clang::FileID Entered;
    /// A macro or #include_next chose the file.
    bool Indirect;
  };

  void chooseFilesToExpand();
  bool isExpandedOnce(clang::FileEntryRef File) const;
  void fixFeatureTests(clang::FileID File);
  void detachFromFolder(clang::FileID File);
  std::string textOf(clang::FileID File);
  std::string textOf(const Inclusion &Include);
  std::string absolutePath(llvm::StringRef Path) const;

  clang::Preprocessor &PP;
  std::vector<Inclusion> Inclusions;
  /// Has an entry for each file to expand.
  std::map<clang::FileID, std::vector<Edit>> Edits;
};

} // namespace cuke::rewriter

#endif
