#include "ir/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cuke::ir {

static bool isInName(char C) { return llvm::isAlnum(C) || C == '_'; }
static bool isInSuffix(char C) { return isInName(C) || C == '.'; }
static bool isInWord(char C) { return isInSuffix(C) || C == '-' || C == '+'; }

static void reject(Token &Bad, StringRef Why) {
  Bad.Is = Token::Invalid;
  Bad.Text = Why;
}

StringRef Lexer::takeWhile(bool (*Belongs)(char)) {
  const StringRef Taken = Rest.take_while(Belongs);
  Rest = Rest.drop_front(Taken.size());
  return Taken;
}

void Lexer::skipBlanks() {
  while (!Rest.empty()) {
    if (Rest.consume_front("\n")) {
      ++Line;
      LineStart = Rest.data();
    } else if (Rest.starts_with("//")) {
      takeWhile([](char C) { return C != '\n'; });
    } else if (llvm::isSpace(Rest.front())) {
      Rest = Rest.drop_front();
    } else {
      return;
    }
  }
}

void Lexer::lexString(Token &Into) {
  Rest = Rest.drop_front();
  while (true) {
    Into.Text +=
        takeWhile([](char C) { return !StringRef("\"\\\n").contains(C); });
    if (Rest.consume_front("\""))
      return;
    if (!Rest.consume_front("\\"))
      return reject(Into, "the string has no closing quote");
    uint8_t Byte = 0;
    if (Rest.consume_front("\\")) {
      Into.Text += '\\';
    } else if (Rest.size() >= 2 &&
               llvm::tryGetHexFromNibbles(Rest[0], Rest[1], Byte)) {
      Into.Text += static_cast<char>(Byte);
      Rest = Rest.drop_front(2);
    } else {
      return reject(Into, "expected '\\' or two hexadecimal digits after '\\'");
    }
  }
}

void Lexer::lexName(Token &Into) {
  if (Rest.starts_with("\"")) {
    lexString(Into);
  } else {
    const StringRef Name = takeWhile(isInName);
    if (Name.empty())
      return reject(Into, "expected a name");
    if (Into.Is == Token::Symbol || !llvm::isDigit(Name.front()))
      Into.Text = Name;
  }
  if (Into.Is == Token::ValueName && Rest.starts_with("."))
    takeWhile(isInSuffix);
}

Token Lexer::next() {
  skipBlanks();
  const StringRef Start = Rest;
  Token Next;
  Next.Line = Line;
  Next.Column = Start.data() - LineStart + 1;
  if (Rest.empty())
    return Next;
  if (Rest.consume_front("%") || Rest.consume_front("@")) {
    Next.Is = Start.front() == '%' ? Token::ValueName : Token::Symbol;
    lexName(Next);
  } else if (Rest.starts_with("\"")) {
    Next.Is = Token::String;
    lexString(Next);
  } else if (!takeWhile(isInWord).empty()) {
    Next.Is = Token::Word;
  } else {
    Next.Is = Token::Mark;
    Rest = Rest.drop_front();
  }
  Next.Spelling = Start.drop_back(Rest.size());
  return Next;
}

} // namespace cuke::ir
