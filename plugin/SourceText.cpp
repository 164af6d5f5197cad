#include "plugin/SourceText.h"

#include "plugin/Syntax.h"

using namespace clang;

namespace cuke::plugin {
namespace {

/// The statement whose text ends that of \p S.
const Stmt &trailingStatement(const Stmt &S) {
  const Stmt *Last = nullptr;
  if (const auto *If = dyn_cast<IfStmt>(&S))
    Last = If->getElse() ? If->getElse() : If->getThen();
  else if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase,
               LabelStmt, AttributedStmt>(S))
    Last = lastChild(S);
  return Last ? trailingStatement(*Last) : S;
}

} // namespace

SourceText::SourceText(const ASTContext &Context, const Stmt &Body)
    : Sources(Context.getSourceManager()), Language(Context.getLangOpts()) {
  const CharSourceRange Whole =
      Sources.getExpansionRange(Body.getSourceRange());
  File = Sources.getFileID(Whole.getBegin());
  if (File != Sources.getFileID(Whole.getEnd()))
    return;
  const auto *Try = dyn_cast<CXXTryStmt>(&Body);
  BodyStart = past((Try ? *Try->getTryBlock() : Body).getBeginLoc());

  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Language, Text.begin(),
            Text.begin() + Sources.getFileOffset(Whole.getBegin()), Text.end());
  std::optional<size_t> Directive;
  for (clang::Token Next;;) {
    Raw.LexFromRawLexer(Next);
    const unsigned Offset = Sources.getFileOffset(Next.getLocation());
    if (Next.is(tok::eof) || Offset > Sources.getFileOffset(Whole.getEnd()))
      break;
    if (Next.isAtStartOfLine())
      Directive =
          Next.is(tok::hash) ? std::optional(Tokens.size()) : std::nullopt;
    const StringRef Spelled = Text.substr(Offset, Next.getLength());
    if (Next.is(tok::raw_identifier) && !Tokens.empty() &&
        !llvm::is_contained({".", "->", "::"}, Tokens.back().Text))
      Mentions[Spelled].push_back(Offset);
    Tokens.push_back({Offset, Spelled, Directive});
  }
}

size_t SourceText::indexAt(SourceLocation Place) const {
  const unsigned Offset = Sources.getFileOffset(Place);
  return llvm::partition_point(
             Tokens, [&](const Token &Each) { return Each.Offset < Offset; }) -
         Tokens.begin();
}

std::pair<int, int> SourceText::nestingOf(size_t Index) const {
  if (Tokens[Index].Directive != Index || Index + 1 == Tokens.size())
    return {0, 0};
  const StringRef Word = Tokens[Index + 1].Text;
  if (Word.starts_with("if"))
    return {0, 1};
  if (Word.starts_with("el"))
    return {-1, 1};
  return {Word == "endif" ? -1 : 0, 0};
}

bool SourceText::isLoopPragma(size_t Index) const {
  if (Index + 3 >= Tokens.size() || Tokens[Index + 1].Text != "pragma")
    return false;
  StringRef Word = Tokens[Index + 2].Text;
  if (Word == "GCC" || Word == "clang")
    Word = Tokens[Index + 3].Text;
  return Word.contains("unroll") || Word.ends_with("vector") ||
         llvm::is_contained({"loop", "ivdep", "omp", "acc", "simd", "parallel"},
                            Word);
}

SourceLocation SourceText::before(const Stmt &S) const {
  SourceLocation Begin = S.getBeginLoc();
  if (isa<AttributedStmt>(S)) // A pragma's tokens are not the macro's own.
    Begin = Sources.getExpansionLoc(Begin);
  if (BodyStart.isInvalid() ||
      (Begin.isMacroID() &&
       !Lexer::isAtStartOfMacroExpansion(Begin, Sources, Language, &Begin)) ||
      Sources.getFileID(Begin) != File)
    return {};

  size_t First = indexAt(Begin);
  if (const auto *Hinted = dyn_cast<AttributedStmt>(&S);
      Hinted && Tokens[First].Directive) {
    const SourceLocation Bare = before(*Hinted->getSubStmt());
    if (Bare.isInvalid())
      return {};
    First = indexAt(Bare);
  }
  // Take in the pragmas above, each with the whole of any #if round it.
  int Depth = 0;
  bool SawPragma = false;
  for (size_t Index = First; Index > 0;) {
    if (Index >= 4 && !Tokens[Index - 1].Directive &&
        Tokens[Index - 4].Text == "_Pragma") {
      Index -= 4;
      SawPragma = true;
    } else if (const std::optional<size_t> Line = Tokens[Index - 1].Directive) {
      Index = *Line;
      const auto [Closes, Opens] = nestingOf(Index);
      Depth -= Opens;
      if (Depth < 0)
        break;
      Depth -= Closes;
      SawPragma |= isLoopPragma(Index);
    } else {
      break;
    }
    if (Depth == 0 && std::exchange(SawPragma, false))
      First = Index;
  }
  return Sources.getComposedLoc(File, Tokens[First].Offset);
}

SourceLocation SourceText::past(SourceLocation LastToken) const {
  if (LastToken.isInvalid())
    return {};
  const SourceLocation End =
      Lexer::getLocForEndOfToken(LastToken, 0, Sources, Language);
  return End.isValid() && Sources.getFileID(End) == File ? End
                                                         : SourceLocation();
}

SourceLocation SourceText::semicolonAfter(SourceLocation LastToken) const {
  // Leave the macros that end here. The next token is spelled after that.
  while (LastToken.isMacroID()) {
    const unsigned Length = Lexer::MeasureTokenLength(
        Sources.getSpellingLoc(LastToken), Sources, Language);
    if (!Sources.isAtEndOfImmediateMacroExpansion(
            LastToken.getLocWithOffset(static_cast<int>(Length)), &LastToken))
      break;
  }
  const SourceLocation Spelled = Sources.getSpellingLoc(LastToken);
  const std::optional<clang::Token> Next =
      Lexer::findNextToken(Spelled, Sources, Language);
  if (!Next || !Next->is(tok::semi))
    return {};
  const SourceLocation Semicolon = LastToken.getLocWithOffset(
      static_cast<int>(Sources.getFileOffset(Next->getLocation()) -
                       Sources.getFileOffset(Spelled)));
  return Sources.getFileID(Semicolon) == Sources.getFileID(LastToken)
             ? Semicolon
             : SourceLocation();
}

SourceLocation SourceText::after(const Stmt &S) const {
  const Stmt &Last = trailingStatement(S);
  const bool HasOwnEnd =
      isa<CompoundStmt, NullStmt, DeclStmt, CXXTryStmt>(Last);
  return past(HasOwnEnd ? Last.getEndLoc() : semicolonAfter(Last.getEndLoc()));
}

bool SourceText::inSameBranch(SourceLocation Begin, SourceLocation End) const {
  int Depth = 0;
  for (size_t Index = indexAt(Begin), Last = indexAt(End); Index < Last;
       ++Index) {
    const auto [Closes, Opens] = nestingOf(Index);
    Depth += Closes;
    if (Depth < 0)
      return false;
    Depth += Opens;
  }
  return Depth == 0;
}

bool SourceText::mentions(const Stmt &S, StringRef Name) const {
  const CharSourceRange Whole = Sources.getExpansionRange(S.getSourceRange());
  if (Sources.getFileID(Whole.getBegin()) != File ||
      Sources.getFileID(Whole.getEnd()) != File)
    return true;
  const auto Found = Mentions.find(Name);
  if (Found == Mentions.end())
    return false;
  const auto *Next =
      llvm::lower_bound(Found->second, Sources.getFileOffset(Whole.getBegin()));
  return Next != Found->second.end() &&
         *Next <= Sources.getFileOffset(Whole.getEnd());
}

} // namespace cuke::plugin
