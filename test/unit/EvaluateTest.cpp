#include "ir/Evaluate.h"
#include "test/unit/Functions.h"
#include <gtest/gtest.h>

namespace cuke::ir {
namespace {

TEST(FoldConstants, FollowsTheMeaningOfEachOperation) {
  const std::pair<std::string, std::string> Cases[] = {
      {"add 127:i8, 1:i8", "-128:i8"},
      {"sub 0:u16, 1:u16", "65535:u16"},
      {"div -7:i32, 2:i32", "-3:i32"},
      {"rem -7:i32, 2:i32", "-1:i32"},
      {"div 18446744073709551615:u64, 2:u64", "9223372036854775807:u64"},
      {"shl 1:i32, 33:i32", "2:i32"},
      {"shr -8:i32, 1:i32", "-4:i32"},
      {"shr 128:u8, 7:u8", "1:u8"},
      {"min 4294967295:u32, 1:u32", "1:u32"},
      {"xor true, true", "false"},
      {"lt -1:i64, 0:i64", "true"},
      {"le nan:f32, nan:f32", "false"},
      {"ne nan:f64, nan:f64", "true"},
      {"eq 0:ptr, 0:ptr", "true"},
      {"add 16777216.0:f32, 1.0:f32", "16777216.0:f32"},
      {"div 1.0:f64, -0.0:f64", "-inf:f64"},
      {"neg 0.0:f32", "-0.0:f32"},
      {"select false, 1:i8, 2:i8", "2:i8"},
      {"cast -1:i8 : u32", "4294967295:u32"},
      {"cast -2.9:f64 : i32", "-2:i32"},
      {"cast 256:i32 : bool", "true"},
      {"cast 1e19:f64 : u64", "10000000000000000000:u64"},
      // Rounding through double would give 2^62.
      {"cast 4611686293305294849:i64 : f32", "4.6116866e18:f32"},
      {"bitcast -0.0:f32 : i32", "-2147483648:i32"},
      {"math sqrt 2.25:f32", "1.5:f32"},
      {"math fmin nan:f64, 1.0:f64", "1.0:f64"},
      {"math countl_zero 1:u32", "31:u32"},
      {"math countr_zero 0:u32", "32:u32"},
      {"extent -3:i32, 4:i32, 3:i64", "3:i64"},
      {"extent 4:u8, 3:u8, 1:i64", "0:i64"},
      {"extent 0:i64, 5:i64, -2:i64", "5:i64"},
      {"add_overflows 9223372036854775807:i64, 1:i64", "true"},
      {"mul_overflows -4294967296:i64, 2147483648:i64", "false"},
  };
  for (const auto &[Op, Result] : Cases) {
    const auto F = verified(
        ("func @f() { " + llvm::Twine(Op) + "\n yield " + Result + " }").str());
    EXPECT_EQ(foldConstants(*F, F->body().front()),
              F->body().yield().operand(0))
        << Op;
  }
}

TEST(FoldConstants, LeavesWhatBelongsToRunTime) {
  for (const std::string Op :
       {"add %n, 1:i32", "add undef:i32, 1:i32", "div 1:i32, 0:i32",
        "rem -2147483648:i32, -1:i32", "add 1.0:flong, 1.0:flong",
        "offset 0:ptr, 8:i64", "math exp 0.0:f32", "math sqrt -1.0:f64",
        "bitcast 2139095041:i32 : f32", "splat 1:i32 : i32x4", "assume true"}) {
    const auto F = verified("func @f(%n: i32) { " + Op + "\n yield }");
    EXPECT_EQ(foldConstants(*F, F->body().front()), nullptr) << Op;
  }
}

} // namespace
} // namespace cuke::ir
