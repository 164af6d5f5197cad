#include "test/unit/Functions.h"
#include <gmock/gmock.h>

using testing::HasSubstr;

namespace cuke::ir {
namespace {

std::unique_ptr<Function> around(const std::string &Ops) {
  return parsed(
      "func @f(%n: i64, %x: f32, %p: ptr, %v: f32x4, %m: boolx8) {\n" + Ops +
      "\nyield }");
}

std::string faultIn(const std::string &Ops) {
  return llvm::toString(verify(*around(Ops)));
}

TEST(Verifier, GivesThePlaceAndTheOperation) {
  EXPECT_EQ(faultIn("%y = add %n, %x"),
            "test.ir:2:1: in @f: 'add' takes two numbers of one type, but has "
            "(i64, f32): %y = add %n, %x");
}

TEST(Verifier, RejectsOperandsThatDoNotFit) {
  for (const std::string Op : {"add %n",
                               "rem %x, %x",
                               "and %x, %x",
                               "neg %n",
                               "not %n",
                               "lt %x, %v",
                               "select %n, %x, %x",
                               "select %m, %v, %v",
                               "cast %p : i32",
                               "cast %v : f64",
                               "bitcast %x : i64",
                               "math pow %x",
                               "math popcount %n",
                               "math ldexp %x, %x",
                               "extent %x, %x, %n",
                               "offset %n, %p",
                               "buffer %p",
                               "load %p, %m : f32x4",
                               "store %p, %x",
                               "store",
                               "gather %p, %n : f32x4",
                               "scatter %v, %p",
                               "assume %m",
                               "restore %p",
                               "splat %n : f32x4",
                               "pack %x, %n",
                               "lane %v [4]",
                               "shuffle %v, %v [0, 8]",
                               "for 1:i32 (%i) { yield }",
                               "generate %n, %x (%i, %c) { yield %c }"})
    EXPECT_THAT(faultIn(Op),
                HasSubstr("'" + Op.substr(0, Op.find(' ')) + "' takes"));
}

TEST(Verifier, RejectsResultsThatDoNotFit) {
  EXPECT_THAT(faultIn("lt %v, %v : bool"),
              HasSubstr("must give (boolx4), not (bool)"));
  EXPECT_THAT(faultIn("load %p : f32, f32"), HasSubstr("must have one result"));
}

TEST(Verifier, RejectsMisshapenBlocks) {
  EXPECT_THAT(faultIn("if true { yield }"),
              HasSubstr("must have 2 blocks, not 1"));
  EXPECT_THAT(faultIn("if true { } { yield }"),
              HasSubstr("does not end in a yield"));
  EXPECT_THAT(faultIn("if true { yield %x } { yield %n }"),
              HasSubstr("must yield (f32), not (i64)"));
  EXPECT_THAT(faultIn("for %n, %x (%i) { yield %x }"),
              HasSubstr("must take (i64, f32), not (i64)"));
  EXPECT_THAT(faultIn("while { yield %n } { yield }"),
              HasSubstr("must yield (bool), not (i64)"));
  EXPECT_THAT(faultIn("parallel %n (%i) { yield }"),
              HasSubstr("needs a vector width"));
  EXPECT_THAT(faultIn("yield"), HasSubstr("must be the last"));
  EXPECT_EQ(llvm::toString(verify(Function("f"))),
            "@f does not end in a yield");
}

TEST(Verifier, RejectsCombinersThatDoNotFit) {
  auto With = [](const std::string &Combiners) {
    return faultIn("reduce %n, %x, %x, false " + Combiners +
                   " (%i, %a, %b, %c) { yield %a, %b, %c }");
  };
  EXPECT_EQ(With("[less 2, payload 2, taken 2]"), "");
  EXPECT_THAT(With("[add]"), HasSubstr("one combiner for each"));
  EXPECT_THAT(With("[add, xor, or]"), HasSubstr("cannot merge f32 by 'xor'"));
  EXPECT_THAT(With("[less 1, add, taken 2]"),
              HasSubstr("position of its 'taken'"));
  EXPECT_THAT(With("[less 2, greater 2, taken 2]"),
              HasSubstr("more than one key"));
}

TEST(Verifier, RejectsAUseBeforeItsDefinition) {
  const auto F = around("%a = neg %x %b = neg %a");
  F->body().front().next()->moveBefore(&F->body().front());
  EXPECT_THAT(llvm::toString(verify(*F)),
              HasSubstr("uses operand 0 outside its scope: %b = neg %a"));
}

TEST(Verifier, AHeadersValuesReachTheBodyAndNoFurther) {
  const auto F =
      around("while %x (%y) { %z = neg %y yield true } { yield %z }");
  EXPECT_EQ(llvm::toString(verify(*F)), "");
  F->body().yield().addOperand(F->body().front().block().front().result());
  EXPECT_THAT(llvm::toString(verify(*F)),
              HasSubstr("outside its scope: yield %z"));
}

} // namespace
} // namespace cuke::ir
