#include "ir/Differential.h"
#include "test/unit/Functions.h"
#include <gmock/gmock.h>

using testing::HasSubstr;

namespace cuke::ir {
namespace {

constexpr const char *Plain = "(%n: i64, %x: ptr, %y: ptr)";

std::string difference(const std::string &Before, const std::string &After,
                       const std::string &Heading = Plain) {
  auto Make = [&](const std::string &Body) {
    return verified("func @f" + Heading + " {\n" + Body + "\n}");
  };
  return llvm::toString(compareRuns(*Make(Before), *Make(After)));
}

/// Copies x[i] to y[i] in a loop that \p Loop opens.
std::string copy(const std::string &Loop, const std::string &Stored = "f32") {
  return Loop + R"( (%i) {
    %o = mul %i, 4:i64
    %from = offset %x, %o
    %to = offset %y, %o
    %e = load %from : f32
    %c = cast %e : )" +
         Stored + R"(
    store %c, %to
    yield
  }
  yield)";
}

TEST(CompareRuns, FindsAFalseClaimOfIndependence) {
  EXPECT_NE(difference(copy("for %n"), copy("for %n independent")), "");
  EXPECT_EQ(difference(copy("for %n"), copy("for %n")), "");
  EXPECT_THAT(difference(copy("for %n"), copy("generate %n")),
              HasSubstr("x = byte 0 of object 0, y = byte 4 of object 0"));
}

TEST(CompareRuns, OverlapsOnlyWhatMayOverlap) {
  EXPECT_EQ(difference(copy("for %n"), copy("generate %n"),
                       "(%n: i64, %x: ptr, %y: ptr noalias)"),
            "");
  EXPECT_EQ(difference(copy("for %n", "i32"), copy("generate %n", "i32")), "");
}

TEST(CompareRuns, AcceptsAGuardOrAnAssumption) {
  const std::string Test = R"(%size = mul %n, 4:i64
                              %end = offset %x, %size
                              %apart = le %end, %y
                           )";
  EXPECT_EQ(
      difference(copy("for %n"), Test + copy("assume %apart generate %n")), "");
  EXPECT_EQ(
      difference(copy("for %n"),
                 Test +
                     copy("if %apart { yield } { abandon yield } generate %n")),
      "");
}

TEST(CompareRuns, RejectsAbandoningAfterAWrite) {
  EXPECT_THAT(
      difference("store 9.0:f32, %y yield", "store 9.0:f32, %y abandon yield"),
      HasSubstr("abandons after changing byte 0 of object 1"));
}

TEST(CompareRuns, FindsAMissingIteration) {
  EXPECT_THAT(difference(copy("for %n"), copy("%m = min %n, 32:i64 for %m")),
              HasSubstr("at byte 128 of object 1"));
}

TEST(CompareRuns, FindsALoadForAnEmptyLoop) {
  const std::string Hoisted = "load %x : f32 " + copy("for %n");
  EXPECT_THAT(
      difference(copy("for %n"), Hoisted),
      HasSubstr("touches memory that is not its own (arguments: n = 0"));
  EXPECT_EQ(difference(copy("for %n"), Hoisted,
                       "(%n: i64, %x: ptr deref 4, %y: ptr)"),
            "");
}

TEST(CompareRuns, TriesEachParallelBody) {
  EXPECT_THAT(
      difference(
          "store 1:i32, %y yield",
          R"(parallel 1:i64 [16, 32] (%i) { store 1:i32, %y yield } (%i) { store 2:i32, %y yield }
                            yield)"),
      HasSubstr("parallel body 1"));
}

TEST(CompareRuns, AllowsRoundingUnlessStrict) {
  const std::string Divides = "%r = div %a, 7.0:f32 yield %r";
  const std::string Multiplies = "%r = mul %a, 0.14285715:f32 yield %r";
  EXPECT_EQ(difference(Divides, Multiplies, "(%a: f32)"), "");
  EXPECT_THAT(difference(Divides, Multiplies, "(%a: f32) strict"),
              HasSubstr("as result 0"));
}

TEST(CompareRuns, TriesNaN) {
  EXPECT_THAT(
      difference("%r = mul %a, 0.0:f32 yield %r", "yield 0.0:f32", "(%a: f32)"),
      HasSubstr("not nan"));
}

TEST(CompareRuns, LetsUndefBecomeAnything) {
  const std::string Partial =
      "%c = lt 0:i64, %n %r = select %c, %n, undef:i64 yield %r";
  EXPECT_EQ(difference(Partial, "yield %n"), "");
  EXPECT_THAT(difference("yield %n", Partial), HasSubstr("as result 0, not 0"));
}

TEST(CompareRuns, FillsAVectorThatIsPassedByReference) {
  auto Sum = [](const std::string &Combiner) {
    return R"(%field = offset %v, 8:i64
              %end = load %field : ptr
              %begin = load %v : ptr
              %high = cast %end : i64
              %low = cast %begin : i64
              %n = extent %low, %high, 8:i64
              %r = reduce %n, 0.0:f64 [)" +
           Combiner + R"(] (%i, %s) {
                %o = mul %i, 8:i64
                %p = offset %begin, %o
                %e = load %p : f64
                %t = add %s, %e
                yield %t
              }
              yield %r)";
  };
  const std::string Heading = "(%v: ptr deref 24 record)";
  EXPECT_EQ(difference(Sum("add"), Sum("add"), Heading), "");
  EXPECT_THAT(difference(Sum("add"), Sum("max"), Heading),
              HasSubstr("as result 0"));
}

TEST(CompareRuns, DoesNotPassWithoutComparing) {
  EXPECT_EQ(
      difference("fail yield", "yield"),
      "in @f: no input could be compared; on the first, the old code fails");
  EXPECT_THAT(difference("yield", "abandon yield"),
              HasSubstr("the new code abandons"));
  EXPECT_THAT(difference("yield", "yield %n"),
              HasSubstr("results have changed"));
}

} // namespace
} // namespace cuke::ir
