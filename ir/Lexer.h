#ifndef CUKE_IR_LEXER_H
#define CUKE_IR_LEXER_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace cuke::ir {

struct Token {
  enum Kind : uint8_t {
    End,
    Word,      ///< A keyword, a type or a number.
    ValueName, ///< `%x`, `%x.1`, `%"x y"` or `%3`.
    Symbol,    ///< `@f` or `@"f<int>"`.
    String,
    Mark,    ///< One character of any other sort.
    Invalid, ///< `Text` says what is wrong.
  };
  Kind Is = End;
  llvm::StringRef Spelling;
  /// A string's bytes, or a name without its sigil, quotes and suffix.
  std::string Text;
  unsigned Line = 1, Column = 1;
};

/// Splits the text form of the IR into tokens, and drops its comments.
class Lexer {
public:
  explicit Lexer(llvm::StringRef Text) : Rest(Text), LineStart(Text.data()) {}
  Token next();

private:
  void skipBlanks();
  llvm::StringRef takeWhile(bool (*Belongs)(char));
  void lexString(Token &Into);
  void lexName(Token &Into);

  llvm::StringRef Rest;
  const char *LineStart;
  unsigned Line = 1;
};

} // namespace cuke::ir

#endif
