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

static bool opensConditional(const SourceLine &Line) {
  return Line.isDirective() && Line.Tokens.size() > 1 &&
         Line.Tokens[1].starts_with("if");
}

static bool startsBranch(const SourceLine &Line) {
  return Line.isDirective() && Line.Tokens.size() > 1 &&
         Line.Tokens[1].starts_with("el");
}

static bool closesConditional(const SourceLine &Line) {
  return Line.startsWith({"#", "endif"});
}

static bool isLoopPragma(const SourceLine &Line) {
  static constexpr StringRef Words[] = {"for",      "ivdep",    "loop",
                                        "nounroll", "novector", "simd",
                                        "unroll",   "vector"};
  return Line.startsWith({"#", "pragma"}) &&
         any_of(Line.Tokens, [](StringRef Token) {
           return llvm::is_contained(Words, Token);
         });
}

static bool isBalanced(ArrayRef<SourceLine> Lines) {
  int Depth = 0;
  for (const SourceLine &Line : Lines) {
    if (Depth == 0 && (startsBranch(Line) || closesConditional(Line)))
      return false;
    Depth += opensConditional(Line) - closesConditional(Line);
  }
  return Depth == 0;
}

std::optional<unsigned> portableBegin(StringRef Text, unsigned Begin,
                                      unsigned End) {
  std::vector<SourceLine> Lines = splitIntoLines(Text);
  auto OffsetOf = [&](const SourceLine &Line) {
    return static_cast<unsigned>(Line.Tokens.front().data() - Text.data());
  };
  auto FirstLineFrom = [&](unsigned Offset) {
    return llvm::partition_point(Lines,
                                 [&](const SourceLine &Line) {
                                   return OffsetOf(Line) < Offset;
                                 }) -
           Lines.begin();
  };
  size_t First = FirstLineFrom(Begin), Last = FirstLineFrom(End);
  auto IsBalancedFrom = [&](size_t Line) {
    return isBalanced(ArrayRef(Lines).slice(Line, Last - Line));
  };

  std::optional<unsigned> Best;
  if (IsBalancedFrom(First))
    Best = Begin;
  bool PassedPragma = false;
  for (size_t Line = First; Line-- > 0;) {
    const SourceLine &Before = Lines[Line];
    if (isLoopPragma(Before))
      PassedPragma = true;
    else if (!opensConditional(Before) && !startsBranch(Before) &&
             !closesConditional(Before))
      break;
    if ((PassedPragma || !Best) && IsBalancedFrom(Line)) {
      Best = OffsetOf(Before);
      PassedPragma = false;
    }
  }
  return Best;
}

} // namespace cuke::rewriter
