#include "rewriter/Directives.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuke::rewriter {

bool SourceLine::startsWith(ArrayRef<StringRef> Prefix) const {
  return ArrayRef(Tokens).take_front(Prefix.size()) == Prefix;
}

std::vector<SourceLine> splitIntoLines(StringRef Text) {
  LangOptions Language;
  std::vector<std::string> Includes;
  LangOptions::setLangDefaults(Language, Language::CXX, llvm::Triple(),
                               Includes, LangStandard::lang_cxx20);
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<SourceLine> Lines;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine() || Lines.empty())
      Lines.emplace_back();
    Lines.back().Tokens.emplace_back(Raw.getBufferLocation() - Next.getLength(),
                                     Next.getLength());
  }
  return Lines;
}

} // namespace cuke::rewriter
