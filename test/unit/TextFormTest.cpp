#include "ir/Builder.h"
#include "ir/Printer.h"
#include "test/unit/Functions.h"
#include "llvm/ADT/bit.h"
#include <gmock/gmock.h>
#include <limits>
#include <random>

namespace cuke::ir {
namespace {

constexpr llvm::StringLiteral EveryKindOfSyntax =
    R"(func @"scale<int>"(%n: i64, %x: ptr noalias, %v: ptr deref 24 variable record) strict {
  %s, %t, %at = reduce %n, 0.0:f32, false, -1:i64 [less 1, taken 1, payload 1] (%i, %s.1, %t.1, %at.1) {
    %0 = offset %x, %i
    %e = load %0 : f32 may_alias "x"
    %r = math sqrt %e
    yield %r, true, %i
  }
  %w = while 0:u8 (%k) {
    %1 = lt %k, 255:u8
    yield %1, %k
  } {
    %2 = cast %n : u8 exact
    yield %2
  }
  %ok = try {
    yield true
  }
  parallel %n [16, 32] (%chunk) {
    %room = alloca size 64
    %wide = splat %s : f32x4
    %index = pack 0:i32, 2:i32
    %pair = shuffle %wide, %wide [7, 0]
    scatter %pair, %room, %index size 4
    yield
  } (%chunk.1) {
    abandon
    yield
  }
  %m = if %ok {
    yield %s
  } {
    fail "a\00b"
    yield undef:f32
  }
  %3 = buffer %x, 0:ptr, %v of_numbers
  yield %m
}
)";

std::string printed(const Function &F, bool Locations = true) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(F, OS, Locations);
  return Text;
}

std::string errorIn(llvm::StringRef Text) {
  return llvm::toString(parse(Text, "test.ir").takeError());
}

TEST(TextForm, RoundTrips) {
  const auto F = verified(EveryKindOfSyntax);
  EXPECT_EQ(printed(*F, false), EveryKindOfSyntax);
  EXPECT_EQ(printed(*verified(printed(*F))), printed(*F));
}

TEST(TextForm, KeepsEveryBitOfAFloat) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> Numbers = {-0.0,
                                 0.1,
                                 1e-45,
                                 1e22,
                                 Limits::max(),
                                 Limits::denorm_min(),
                                 -Limits::infinity(),
                                 Limits::quiet_NaN(),
                                 -Limits::quiet_NaN(),
                                 Limits::signaling_NaN()};
  std::mt19937_64 Random;
  for (int Count = 0; Count < 500; ++Count) {
    Numbers.push_back(llvm::bit_cast<double>(Random()));
    Numbers.push_back(llvm::bit_cast<float>(static_cast<uint32_t>(Random())));
  }
  Function F("floats");
  Op *Yield = Builder(F, F.body()).yield();
  for (const Type Ty : {Scalar::F32, Scalar::F64, Scalar::LongDouble})
    for (const double Number : Numbers)
      Yield->addOperand(F.floating(Ty, Number));

  const auto Copy = parsed(printed(F));
  for (auto [Old, New] :
       llvm::zip_equal(Yield->operands(), Copy->body().yield().operands()))
    EXPECT_EQ(New->bits(), Old->bits());
}

TEST(TextForm, KeepsAnyBytesInNamesAndText) {
  std::string Bytes;
  for (int Byte = 0; Byte < 256; ++Byte)
    Bytes += static_cast<char>(Byte);
  const std::string Names[] = {"x", "x",     "x.1",   "",   "0",
                               "",  "größe", "größe", Bytes};
  Function F(Bytes);
  for (const std::string &Name : Names)
    F.addParameter(Scalar::I32, Name);
  Builder B(F, F.body(), {F.fileIndex(Bytes), 3, 4});
  B.create(OpKind::Table, {}, Type(Scalar::Ptr))->Attrs.Text = Bytes;
  B.Loc = {};
  B.yield();

  const auto Copy = verified(printed(F));
  EXPECT_EQ(Copy->Name, Bytes);
  EXPECT_EQ(Copy->Files, F.Files);
  EXPECT_EQ(Copy->body().front().Attrs.Text, Bytes);
  EXPECT_EQ(Copy->body().front().Loc, (Location{0, 3, 4}));
  EXPECT_EQ(Copy->body().yield().Loc, Location());
  for (auto [Name, Parameter] :
       llvm::zip_equal(Names, Copy->body().arguments()))
    EXPECT_EQ(Parameter->Name, Name);
}

TEST(TextForm, PlacesAnOperationWithoutALocationInTheText) {
  const auto F =
      parsed("// A comment.\nfunc @f() files(\"a.cpp\") {\n  yield\n}");
  EXPECT_THAT(F->Files, testing::ElementsAre("a.cpp", "test.ir"));
  EXPECT_EQ(F->body().yield().Loc, (Location{1, 3, 3}));
}

TEST(TextForm, SaysWhereAndWhatIsWrong) {
  const std::pair<std::string, std::string> Cases[] = {
      {"frob", "1: unknown operation 'frob'"},
      {"yield %y", "7: '%y' is not defined here"},
      {"if true { %y = not true yield } { yield %y }",
       "41: '%y' is not defined here"},
      {"%x = not true", "1: '%x' is already defined"},
      {"yield 4", "7: a constant needs a type, as in '4:i64'"},
      {"yield 128:i8", "7: '128' is not a value of i8"},
      {"yield 1.5.2:f32", "7: '1.5.2' is not a value of f32"},
      {"yield 1:i32x4", "7: constants are scalars; use 'splat' for a vector"},
      {"%y = load %x", "6: 'load' needs a result type, as in ': f32'"},
      {"%y = load %x : f32x0", "16: expected a type"},
      {"%y, %z = not true", "1: 'not' gives 1 results here, not 2"},
      {"%y = math frob %x", "11: unknown math function 'frob'"},
      {"generate 1:i64 (%i, %j) { yield }",
       "21: too many arguments for this block of 'generate'"},
      {"fail \"open", "6: the string has no closing quote"},
      {"yield loc(1:2:3)", "11: the function lists no file 1"},
  };
  for (const auto &[Line, Message] : Cases)
    EXPECT_EQ(errorIn("func @f(%x: ptr) {\n" + Line + "\n}"),
              "test.ir:2:" + Message);
}

TEST(TextForm, RefusesNestingThatWouldExhaustTheStack) {
  std::string Text = "func @f() {";
  for (int Depth = 0; Depth < 100'000; ++Depth)
    Text += " if true {";
  EXPECT_THAT(errorIn(Text), testing::HasSubstr("nested more than"));
}

TEST(TextForm, DamagedTextIsAnErrorOrRoundTrips) {
  std::minstd_rand Random;
  for (int Count = 0; Count < 5000; ++Count) {
    std::string Text = EveryKindOfSyntax.str();
    const std::string Moved = Text.substr(Random() % Text.size(), Random() % 6);
    Text.replace(Random() % Text.size(), Random() % 6, Moved);
    auto Functions = parse(Text, "test.ir");
    if (!Functions) {
      ASSERT_THAT(llvm::toString(Functions.takeError()),
                  testing::StartsWith("test.ir:"));
    } else if (!Functions->empty() &&
               !llvm::errorToBool(verify(*Functions->front()))) {
      const std::string Once = printed(*Functions->front());
      ASSERT_EQ(printed(*parsed(Once)), Once);
    }
  }
}

} // namespace
} // namespace cuke::ir
