#ifndef CUKE_PLUGIN_SOURCETEXT_H
#define CUKE_PLUGIN_SOURCETEXT_H

#include "plugin/Clang.h"

namespace cuke::plugin {

/// The text of one kernel's body, before preprocessing. It says where braces
/// could be inserted.
class SourceText {
public:
  SourceText(const clang::ASTContext &Context, const clang::Stmt &Body);

  /// Just past the body's `{`. Like the two below, it is invalid if the place
  /// is in the middle of a macro or in another file.
  clang::SourceLocation bodyStart() const { return BodyStart; }
  /// Just before \p S and the pragmas that belong to it.
  clang::SourceLocation before(const clang::Stmt &S) const;
  /// Just past the `;` or `}` of \p S.
  clang::SourceLocation after(const clang::Stmt &S) const;

  /// Whether the two places lie in the same branch of every `#if`.
  bool inSameBranch(clang::SourceLocation Begin,
                    clang::SourceLocation End) const;
  /// Whether \p S spells \p Name, perhaps in a type, where the AST hides it.
  bool mentions(const clang::Stmt &S, llvm::StringRef Name) const;

private:
  struct Token {
    unsigned Offset;
    llvm::StringRef Text;
    /// The index of the `#` of the directive that it is a part of.
    std::optional<size_t> Directive;
  };

  /// The index of the first token that is not before \p Place.
  size_t indexAt(clang::SourceLocation Place) const;
  /// How a directive changes the depth of `#if`s before it, and after it.
  std::pair<int, int> nestingOf(size_t Index) const;
  bool isLoopPragma(size_t Index) const;
  clang::SourceLocation past(clang::SourceLocation LastToken) const;
  clang::SourceLocation semicolonAfter(clang::SourceLocation LastToken) const;

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  clang::FileID File;
  clang::SourceLocation BodyStart;
  std::vector<Token> Tokens;
  /// The offsets of each identifier, except after `.`, `->` or `::`.
  llvm::StringMap<llvm::SmallVector<unsigned>> Mentions;
};

} // namespace cuke::plugin

#endif
