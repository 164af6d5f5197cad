#include "ir/Parser.h"

#include "ir/Lexer.h"
#include "ir/Printer.h"
#include "ir/Schedule.h"
#include "ir/Syntax.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace cuke::ir {
namespace {

/// Keeps the recursion within the stack.
constexpr unsigned MaxDepth = 1000;

std::optional<double> floatSpelled(StringRef Spelling, Type Ty) {
  if (uint64_t Bits = 0; Spelling.consume_front("0x")) {
    if (Spelling.getAsInteger(16, Bits))
      return std::nullopt;
    return llvm::bit_cast<double>(Bits);
  }
  llvm::APFloat Number(Ty == Scalar::F32 ? llvm::APFloat::IEEEsingle()
                                         : llvm::APFloat::IEEEdouble());
  auto Status =
      Number.convertFromString(Spelling, llvm::APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(Status.takeError()))
    return std::nullopt;
  return Number.convertToDouble();
}

std::optional<int64_t> integerSpelled(StringRef Spelling, Type Ty) {
  const unsigned Width = Ty.isBool() ? 1 : Ty.bits();
  if (int64_t Number = 0; Ty.isSigned() && !Spelling.getAsInteger(10, Number) &&
                          llvm::isIntN(Width, Number))
    return Number;
  if (uint64_t Number = 0; !Ty.isSigned() &&
                           !Spelling.getAsInteger(10, Number) &&
                           llvm::isUIntN(Width, Number))
    return static_cast<int64_t>(Number);
  return std::nullopt;
}

/// Recursive descent. The first error ends the input, so every loop stops and
/// callers need not check for it; what is built from then on is thrown away.
class Parser {
public:
  Parser(StringRef Text, StringRef BufferName)
      : Tokens(Text), BufferName(BufferName) {
    advance();
  }

  llvm::Expected<std::vector<std::unique_ptr<Function>>> parseAll();

private:
  bool failed() const { return !Problem.empty(); }
  void fail(const Token &At, const Twine &Message);
  Token advance();
  bool at(StringRef Spelling) const { return Next.Spelling == Spelling; }
  bool accept(StringRef Spelling);
  void expect(StringRef Spelling);
  Token expect(Token::Kind Kind, StringRef What);
  /// Parses items between commas, and then \p Closer.
  void parseList(StringRef Closer, llvm::function_ref<void()> ParseItem);

  template <typename Integer> Integer parseInteger() {
    Integer Number = 0;
    if (const Token Word = advance(); Word.Spelling.getAsInteger(10, Number))
      fail(Word, "expected an integer");
    return Number;
  }
  template <typename Record, size_t Count>
  bool acceptFlag(const Flag<Record> (&Flags)[Count], Record &Fields) {
    for (const Flag<Record> &Each : Flags)
      if (accept(Each.Word))
        return Fields.*Each.Field = true;
    return false;
  }

  void define(const Token &Name, Value *V);
  void forgetAllBut(size_t Count);

  Type parseType();
  Value *parseConstant();
  Value *parseOperand();
  bool atOperand(const Token &OpName) const;
  void parseListItem(Attributes &Attrs);
  Location parseLocation();
  void parseDetails(Op &O, const Token &Start, Types &Results);
  void parseBlock(Op &O);
  void parseOp(Block &Into);
  void parseOps(Block &Into);
  void parseParameter();
  void parseFunction();

  Lexer Tokens;
  StringRef BufferName;
  Token Next;
  std::string Problem;
  std::unique_ptr<Function> F;
  llvm::MapVector<StringRef, Value *> Visible;
  unsigned Depth = 0;
};

void Parser::fail(const Token &At, const Twine &Message) {
  if (!failed())
    Problem = (BufferName + ":" + Twine(At.Line) + ":" + Twine(At.Column) +
               ": " + Message)
                  .str();
  Next = {};
}

Token Parser::advance() {
  Token Taken = std::exchange(Next, failed() ? Token() : Tokens.next());
  if (Next.Is == Token::Invalid)
    fail(Next, Next.Text);
  return Taken;
}

bool Parser::accept(StringRef Spelling) {
  if (!at(Spelling))
    return false;
  advance();
  return true;
}

void Parser::expect(StringRef Spelling) {
  if (!accept(Spelling))
    fail(Next, "expected '" + Spelling + "'");
}

Token Parser::expect(Token::Kind Kind, StringRef What) {
  if (Next.Is != Kind)
    fail(Next, "expected " + What);
  return advance();
}

void Parser::parseList(StringRef Closer, llvm::function_ref<void()> ParseItem) {
  if (accept(Closer))
    return;
  do
    ParseItem();
  while (accept(","));
  expect(Closer);
}

void Parser::define(const Token &Name, Value *V) {
  V->Name = Name.Text;
  if (!Visible.insert({Name.Spelling, V}).second)
    fail(Name, "'" + Name.Spelling + "' is already defined");
}

void Parser::forgetAllBut(size_t Count) {
  while (Visible.size() > Count)
    Visible.pop_back();
}

Type Parser::parseType() {
  const Token Word = advance();
  const std::optional<Type> Ty = typeSpelled(Word.Spelling);
  if (!Ty)
    fail(Word, "expected a type");
  return Ty.value_or(Type());
}

Value *Parser::parseConstant() {
  const Token Word = expect(Token::Word, "an operand");
  if (Word.Spelling == "true" || Word.Spelling == "false")
    return F->boolean(Word.Spelling == "true");
  if (!accept(":"))
    fail(Word, "a constant needs a type, as in '4:i64'");
  const Type Ty = parseType();
  if (failed() || Ty.isVector()) {
    fail(Word, "constants are scalars; use 'splat' for a vector");
  } else if (Word.Spelling == "undef") {
    return F->undef(Ty);
  } else if (Ty.isFloat()) {
    if (const std::optional<double> Number = floatSpelled(Word.Spelling, Ty))
      return F->floating(Ty, *Number);
  } else if (const auto Number = integerSpelled(Word.Spelling, Ty)) {
    return F->integer(Ty, *Number);
  }
  fail(Word, "'" + Word.Spelling + "' is not a value of " + spellingOf(Ty));
  return F->undef(Ty);
}

Value *Parser::parseOperand() {
  if (Next.Is != Token::ValueName)
    return parseConstant();
  const Token Name = advance();
  if (Value *V = Visible.lookup(Name.Spelling))
    return V;
  fail(Name, "'" + Name.Spelling + "' is not defined here");
  return F->undef(Type());
}

/// Operands start on their operation's line, which tells them from the results
/// of the next one.
bool Parser::atOperand(const Token &OpName) const {
  if (Next.Line != OpName.Line)
    return false;
  if (Next.Is != Token::Word)
    return Next.Is == Token::ValueName;
  return !llvm::isAlpha(Next.Spelling.front()) || at("true") || at("false") ||
         at("undef") || at("nan") || at("inf");
}

void Parser::parseListItem(Attributes &Attrs) {
  if (Next.Is != Token::Word || !llvm::isAlpha(Next.Spelling.front())) {
    Attrs.Integers.push_back(parseInteger<int64_t>());
    return;
  }
  const Token Word = advance();
  const auto *Found = llvm::find(CombinerWords, Word.Spelling);
  if (Found == std::end(CombinerWords))
    return fail(Word, "unknown combiner '" + Word.Spelling + "'");
  Combiner Item{static_cast<Combiner::Kind>(Found - CombinerWords)};
  if (Item.isSelection())
    Item.Group = parseInteger<unsigned>();
  Attrs.Combiners.push_back(Item);
}

Location Parser::parseLocation() {
  Location Loc;
  expect("(");
  if (!accept("?")) {
    const Token File = Next;
    if (F->Files.empty())
      F->fileIndex(BufferName);
    Loc.File = parseInteger<unsigned>();
    if (Loc.File >= F->Files.size())
      fail(File, "the function lists no file " + Twine(Loc.File));
    expect(":");
    Loc.Line = parseInteger<unsigned>();
    expect(":");
    Loc.Column = parseInteger<unsigned>();
  }
  expect(")");
  return Loc;
}

/// Parses what stands between operands and blocks, in any order.
void Parser::parseDetails(Op &O, const Token &Start, Types &Results) {
  std::optional<Location> Loc;
  while (true) {
    if (accept("[")) {
      parseList("]", [&] { parseListItem(O.Attrs); });
    } else if (accept("size")) {
      O.Attrs.Size = parseInteger<uint64_t>();
    } else if (accept(":")) {
      do
        Results.push_back(parseType());
      while (accept(","));
    } else if (Next.Is == Token::String) {
      O.Attrs.Text = advance().Text;
    } else if (accept("loc")) {
      Loc = parseLocation();
    } else if (const auto *Word = llvm::find(RoleWords, Next.Spelling);
               Next.Is == Token::Word && Word != std::end(RoleWords)) {
      O.Attrs.Role = static_cast<Role>(Word - RoleWords);
      advance();
    } else if (!acceptFlag(OpFlags, O.Attrs)) {
      break;
    }
  }
  O.Loc =
      Loc ? *Loc : Location{F->fileIndex(BufferName), Start.Line, Start.Column};
}

void Parser::parseBlock(Op &O) {
  const Types Implied = impliedArguments(O, O.numBlocks());
  Block &B = O.addBlock();
  if (accept("("))
    parseList(")", [&] {
      const Token Name = expect(Token::ValueName, "an argument");
      if (accept(":"))
        define(Name, B.addArgument(parseType()));
      else if (B.numArguments() < Implied.size())
        define(Name, B.addArgument(Implied[B.numArguments()]));
      else
        fail(Name,
             "too many arguments for this block of '" + nameOf(O.Kind) + "'");
    });
  parseOps(B);
}

void Parser::parseOp(Block &Into) {
  const Token Start = Next;
  std::vector<Token> Names;
  if (Next.Is == Token::ValueName)
    parseList("=",
              [&] { Names.push_back(expect(Token::ValueName, "a result")); });

  const Token Word = expect(Token::Word, "an operation");
  const std::optional<OpKind> Kind = opKindNamed(Word.Spelling);
  if (!Kind)
    return fail(Word, "unknown operation '" + Word.Spelling + "'");
  Op &O = *Into.insert(std::make_unique<Op>(*Kind, Location()), nullptr);
  if (O.is(OpKind::Math)) {
    const Token Name = expect(Token::Word, "a math function");
    const std::optional<MathFn> Callee = mathFnNamed(Name.Spelling);
    if (!Callee)
      return fail(Name, "unknown math function '" + Name.Spelling + "'");
    O.Attrs.Callee = *Callee;
  }
  if (atOperand(Word)) {
    do
      O.addOperand(parseOperand());
    while (accept(","));
  }
  Types Results;
  parseDetails(O, Start, Results);

  const size_t Outer = Visible.size();
  while (at("(") || at("{")) {
    parseBlock(O);
    if (!O.is(OpKind::While))
      forgetAllBut(Outer);
  }
  forgetAllBut(Outer);

  if (Results.empty()) {
    const std::optional<Types> Implied = impliedResults(O);
    if (!Implied && O.numBlocks() == 0)
      return fail(Word,
                  "'" + Word.Spelling + "' needs a result type, as in ': f32'");
    Results = Implied.value_or(Types());
  }
  if (!Names.empty() && Names.size() != Results.size())
    return fail(Start, "'" + Word.Spelling + "' gives " +
                           Twine(Results.size()) + " results here, not " +
                           Twine(Names.size()));
  for (const Type Ty : Results)
    O.addResult(Ty);
  for (auto [Name, Result] : llvm::zip(Names, O.results()))
    define(Name, Result);
}

void Parser::parseOps(Block &Into) {
  if (++Depth > MaxDepth)
    fail(Next, "blocks are nested more than " + Twine(MaxDepth) + " deep");
  expect("{");
  while (Next.Is != Token::End && !at("}"))
    parseOp(Into);
  expect("}");
  --Depth;
}

void Parser::parseParameter() {
  const Token Name = expect(Token::ValueName, "a parameter");
  expect(":");
  const Type Ty = parseType();
  PointerFacts Facts;
  do {
    if (accept("deref"))
      Facts.Dereferenceable = parseInteger<uint64_t>();
  } while (acceptFlag(PointerFlags, Facts));
  define(Name, F->addParameter(Ty, "", Facts));
}

void Parser::parseFunction() {
  expect("func");
  F = std::make_unique<Function>(expect(Token::Symbol, "'@' and a name").Text);
  Visible.clear();
  expect("(");
  parseList(")", [&] { parseParameter(); });
  F->Strict = accept("strict");
  F->Tuned = accept("tuned");
  if (accept("files")) {
    expect("(");
    parseList(
        ")", [&] { F->Files.push_back(expect(Token::String, "a path").Text); });
  }
  if (accept("loops")) {
    expect("(");
    parseList(")", [&] {
      const std::string Name = expect(Token::String, "a loop's name").Text;
      expect("loc");
      F->LoopNames[parseLocation()] = Name;
    });
  }
  std::optional<Token> Schedule;
  if (accept("schedule"))
    Schedule = expect(Token::String, "a schedule");
  parseOps(F->body());
  if (Schedule && !failed())
    if (llvm::Error Fault = setSchedule(*F, Schedule->Text))
      fail(*Schedule, "in the schedule, " + toString(std::move(Fault)));
}

llvm::Expected<std::vector<std::unique_ptr<Function>>> Parser::parseAll() {
  std::vector<std::unique_ptr<Function>> Functions;
  while (Next.Is != Token::End) {
    parseFunction();
    Functions.push_back(std::move(F));
  }
  if (failed())
    return llvm::createStringError(Problem);
  return Functions;
}

} // namespace

llvm::Expected<std::vector<std::unique_ptr<Function>>>
parse(StringRef Text, StringRef BufferName) {
  return Parser(Text, BufferName).parseAll();
}

std::unique_ptr<Function> copyOf(const Function &F) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(F, OS);
  return std::move(llvm::cantFail(parse(Text, F.Name)).front());
}

} // namespace cuke::ir
