/// Reads and writes the notation of schedules.
#include "ir/Schedule.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace cuke::ir {
namespace {

/// Products of sizes stay far from overflow, and unrolled code within reason.
constexpr int64_t MaxTileSize = 1 << 20, MaxUnrollFactor = 64;
/// Legality takes time with the square of a request's loops.
constexpr unsigned MaxNamedLoops = 16;

struct RequestForm {
  llvm::StringLiteral Name, Example;
  unsigned FewestLoops = 1, MostLoops = 1;
  /// If set, each loop has a size up to this. A method may go without.
  int64_t LargestSize = 0;
};

/// In the order of `RequestKind`.
constexpr RequestForm RequestForms[] = {
    {"fuse", "i#1, i#2", 2, MaxNamedLoops},
    {"reorder", "j, i", 2, MaxNamedLoops},
    {"tile", "i=32, j=64", 1, MaxNamedLoops, MaxTileSize},
    {"buffer", "array, i"},
    {"pack", "i"},
    {"tile_columns", "j"},
    {"bands", "y=16", 1, 1, MaxTileSize},
    {"distribute", "i"},
    {"time_tile", "t=8", 1, 1, MaxTileSize},
    {"wavefront", "i"},
    {"pivot", "i"},
    {"scan", "i"},
    {"filter", "i"},
    {"scatter", "i"},
    {"parallel", "i"},
    {"serial", "i"},
    {"vectorize", "j"},
    {"unroll", "k=4", 1, MaxNamedLoops, MaxUnrollFactor},
    {"block_size", "128", 0, 0},
};
static_assert(std::size(RequestForms) == size_t(RequestKind::BlockSize) + 1);

const RequestForm &formOf(RequestKind Kind) {
  return RequestForms[static_cast<size_t>(Kind)];
}

bool isWordPart(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
}

/// Enough of \p Text to find it by, and safe to print.
std::string excerptOf(StringRef Text) {
  constexpr size_t Length = 24;
  std::string Shown;
  llvm::raw_string_ostream OS(Shown);
  llvm::printEscapedString(Text.take_front(Length), OS);
  return "'" + Shown + (Text.size() > Length ? "...'" : "'");
}

/// The first error ends the input, so callers need not check for it.
class ScheduleParser {
public:
  explicit ScheduleParser(StringRef Text) : Rest(Text.ltrim()) {}
  llvm::Expected<std::vector<Request>> parseAll();

private:
  void fail(const Twine &Message);
  void expected(const Twine &What);
  bool accept(StringRef Token);
  void expect(StringRef Token);
  StringRef take(llvm::function_ref<bool(char)> Belongs);
  StringRef parseWord(StringRef What);
  int64_t parseNumber(const Twine &What, int64_t Low, int64_t High);
  NamedLoop parseLoop();
  void parseArguments(Request &Into);
  void parseRequest();
  void add(const Request &Whole);

  StringRef Rest;
  /// Of the request at hand, if its name has been read.
  const RequestForm *Form = nullptr;
  std::vector<Request> Schedule;
  std::string Problem;
};

void ScheduleParser::fail(const Twine &Message) {
  if (Problem.empty())
    Problem = Message.str();
  Rest = "";
}

void ScheduleParser::expected(const Twine &What) {
  fail(
      "expected " + What + " at " +
      (Rest.empty() ? "the end" : excerptOf(Rest)) +
      (Form
           ? ("; write it like " + Form->Name + "(" + Form->Example + ")").str()
           : ""));
}

bool ScheduleParser::accept(StringRef Token) {
  const bool Found = Rest.consume_front(Token);
  Rest = Rest.ltrim();
  return Found;
}

void ScheduleParser::expect(StringRef Token) {
  if (!accept(Token))
    expected("'" + Token + "'");
}

StringRef ScheduleParser::take(llvm::function_ref<bool(char)> Belongs) {
  const StringRef Taken = Rest.take_while(Belongs);
  Rest = Rest.drop_front(Taken.size()).ltrim();
  return Taken;
}

StringRef ScheduleParser::parseWord(StringRef What) {
  if (Rest.empty() || !isWordPart(Rest.front()) || llvm::isDigit(Rest.front()))
    expected(What);
  return take(isWordPart);
}

int64_t ScheduleParser::parseNumber(const Twine &What, int64_t Low,
                                    int64_t High) {
  if (Rest.empty() || (!llvm::isDigit(Rest.front()) && Rest.front() != '-'))
    expected("a number");
  const StringRef Digits =
      take([](char C) { return C == '-' || isWordPart(C); });
  int64_t Number = Low;
  if (Digits.getAsInteger(10, Number) || Number < Low || Number > High)
    fail(What + " must be a number from " + Twine(Low) + " to " + Twine(High) +
         ", not " + excerptOf(Digits));
  return Number;
}

NamedLoop ScheduleParser::parseLoop() {
  NamedLoop Loop{parseWord("the name of a loop").str()};
  if (accept("::"))
    Loop.Name += "::" + parseWord("the name of a loop").str();
  if (accept("#"))
    Loop.Name += "#" + llvm::itostr(parseNumber("an ordinal", 1, INT32_MAX));
  if (accept("."))
    Loop.Depth = parseNumber("a depth", 0, MaxNamedLoops);
  const bool NeedsSize =
      !isMethod(static_cast<RequestKind>(Form - RequestForms));
  if (Form->LargestSize && (NeedsSize || Rest.starts_with("="))) {
    expect("=");
    Loop.Size = parseNumber("a size in " + Form->Name, 1, Form->LargestSize);
  }
  return Loop;
}

void ScheduleParser::parseArguments(Request &Into) {
  if (Into.What == RequestKind::BlockSize) {
    Into.Size = parseNumber("a block's size", WarpSize, MaxBlockThreads);
    if (!isValidBlockSize(Into.Size))
      fail("a block's size must be a multiple of 32, not " + Twine(Into.Size));
    return;
  }
  if (Into.What == RequestKind::Buffer) {
    Into.Array = parseWord("the name of an array");
    while (accept("."))
      Into.Array += "." + parseWord("the name of a member").str();
    expect(",");
  }
  do
    Into.Loops.push_back(parseLoop());
  while (Into.Loops.size() < Form->MostLoops && accept(","));
  if (Into.Loops.size() < Form->FewestLoops)
    expected("another loop");
}

/// A long `fuse` or `unroll` is short for several.
void ScheduleParser::add(const Request &Whole) {
  if (Whole.What == RequestKind::Fuse)
    for (const NamedLoop &Loop : llvm::drop_begin(Whole.Loops))
      Schedule.push_back({Whole.What, {Whole.Loops.front(), Loop}});
  else if (Whole.What == RequestKind::Unroll)
    for (const NamedLoop &Loop : Whole.Loops)
      Schedule.push_back({Whole.What, {Loop}});
  else
    Schedule.push_back(Whole);
}

void ScheduleParser::parseRequest() {
  const StringRef Name = parseWord("a request");
  const auto *Found = llvm::find_if(
      RequestForms, [&](const RequestForm &Each) { return Each.Name == Name; });
  if (Found == std::end(RequestForms))
    return fail("there is no request " + excerptOf(Name) +
                "; the requests are " +
                llvm::join(llvm::map_range(RequestForms,
                                           std::mem_fn(&RequestForm::Name)),
                           ", "));
  Form = Found;
  Request Whole{static_cast<RequestKind>(Found - RequestForms)};
  expect("(");
  parseArguments(Whole);
  expect(")");
  add(Whole);
  Form = nullptr;
}

llvm::Expected<std::vector<Request>> ScheduleParser::parseAll() {
  while (!Rest.empty()) {
    parseRequest();
    if (!Rest.empty())
      expect(";");
  }
  if (!Problem.empty())
    return llvm::createStringError(Problem);
  return std::move(Schedule);
}

} // namespace

llvm::Expected<std::vector<Request>> parseSchedule(StringRef Text) {
  return ScheduleParser(Text).parseAll();
}

StringRef nameOf(RequestKind Kind) { return formOf(Kind).Name; }

std::string spellingOf(const NamedLoop &Loop) {
  return Loop.Name + (Loop.Depth ? "." + llvm::utostr(Loop.Depth) : "");
}

std::string spellingOf(const Request &Asked) {
  llvm::SmallVector<std::string> Arguments;
  if (!Asked.Array.empty())
    Arguments.push_back(Asked.Array);
  for (const NamedLoop &Loop : Asked.Loops)
    Arguments.push_back(spellingOf(Loop) +
                        (Loop.Size ? "=" + llvm::itostr(Loop.Size) : ""));
  if (Asked.Size)
    Arguments.push_back(llvm::itostr(Asked.Size));
  return nameOf(Asked.What).str() + "(" + llvm::join(Arguments, ", ") + ")";
}

std::string spellingOf(llvm::ArrayRef<Request> Schedule) {
  llvm::SmallVector<std::string> Parts;
  for (const Request &Asked : Schedule)
    Parts.push_back(spellingOf(Asked));
  return llvm::join(Parts, "; ");
}

void sortByKind(std::vector<Request> &Schedule) {
  std::multimap<RequestKind, Request> ByKind;
  for (const Request &Asked : Schedule)
    ByKind.emplace(Asked.What, Asked);
  llvm::copy(llvm::make_second_range(ByKind), Schedule.begin());
}

} // namespace cuke::ir
