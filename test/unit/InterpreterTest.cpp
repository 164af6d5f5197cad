#include "ir/Interpreter.h"
#include "test/unit/Functions.h"
#include <gmock/gmock.h>

using testing::ElementsAre;

namespace cuke::ir {
namespace {

constexpr int Junk = 0x7b7b7b7b;

/// Runs the body of a function whose parameter %x points to `Data`.
struct Interpreter : testing::Test {
  /// Returns the lanes of all results.
  std::vector<long double> run(const std::string &Body) {
    const auto F = verified("func @f(%x: ptr) {\n" + Body + "\n}");
    HostMemory Memory;
    const RunResult Run =
        interpret(*F, Lanes{Memory.add(Data)}, Memory, Options);
    End = Run.End;
    std::vector<long double> Numbers;
    for (auto [Result, Yielded] :
         llvm::zip(Run.Results, F->body().yield().operands()))
      for (const Datum Lane : Result)
        Numbers.push_back(Lane.number(Yielded->type()));
    return Numbers;
  }

  Outcome outcomeOf(const std::string &Ops) {
    run(Ops + "\nyield");
    return End;
  }

  std::vector<int> Data = {5, 1, 4, 1};
  RunOptions Options;
  Outcome End = Outcome::Finished;
};

TEST_F(Interpreter, CarriedValuesChangeTogether) {
  EXPECT_THAT(
      run(R"(%r, %s = for 3:i64, 1:i32, 2:i32 (%i, %a, %b) { yield %b, %a }
                     yield %r, %s)"),
      ElementsAre(2, 1));
}

TEST_F(Interpreter, WhileGivesWhatItsHeaderYieldsLast) {
  EXPECT_THAT(run(R"(%r = while 1:i32 (%k) {
                       %twice = add %k, %k
                       %more = lt %k, 20:i32
                       yield %more, %twice
                     } { yield %twice }
                     yield %r)"),
              ElementsAre(64));
}

TEST_F(Interpreter, GenerateRunsBackwardsUnlessToldNotTo) {
  const std::string LastIndex =
      "generate 4:i64 (%i) { %k = cast %i : i32 store %k, %x yield } yield";
  run(LastIndex);
  EXPECT_EQ(Data[0], 0);
  Options.Reorder = false;
  run(LastIndex);
  EXPECT_EQ(Data[0], 3);
}

TEST_F(Interpreter, AWrongCombinerChangesTheResult) {
  auto SumMergedBy = [&](const std::string &Combiner) {
    return run("%r = reduce 10:i64, 100:i64 [" + Combiner +
               "] (%i, %s) { %t = add %s, %i yield %t } yield %r");
  };
  EXPECT_THAT(SumMergedBy("add"), ElementsAre(145));
  EXPECT_THAT(SumMergedBy("max"), ElementsAre(130));
  Options.Reorder = false;
  EXPECT_THAT(SumMergedBy("max"), ElementsAre(145));
}

TEST_F(Interpreter, ASelectionsKeyDecidesTies) {
  auto PlaceOfLeast = [&](const std::string &Key) {
    return run("%r, %s, %t = reduce 4:i64, 9:i32, -1:i64, false [" + Key +
               R"( 2, payload 2, taken 2] (%i, %least, %at, %taken) {
                  %o = mul %i, 4:i64
                  %p = offset %x, %o
                  %e = load %p : i32
                  %wins = lt %e, %least
                  %a, %b, %c = if %wins { yield %e, %i, true } { yield %least, %at, %taken }
                  yield %a, %b, %c
                }
                yield %s)");
  };
  EXPECT_THAT(PlaceOfLeast("less"), ElementsAre(1));
  EXPECT_THAT(PlaceOfLeast("less_equal"), ElementsAre(3));
}

TEST_F(Interpreter, MaskedLanesTouchNothing) {
  EXPECT_THAT(run(R"(%p = offset %x, 8:i64
                     %m = pack true, false, false, false
                     %v = load %p, %m : i32x4
                     %w = add %v, %v
                     store %w, %p, %m
                     yield %v, undef:i32)"),
              ElementsAre(4, Junk, Junk, Junk, Junk));
  EXPECT_THAT(Data, ElementsAre(5, 1, 8, 1));
}

TEST_F(Interpreter, MovesLanesAbout) {
  EXPECT_THAT(run(R"(%last = offset %x, 12:i64
                     %back = pack -1:i32, -3:i32
                     %v = gather %last, %back size 4 : i32x2
                     %nine = splat 9:i32 : i32x2
                     %s = shuffle %v, %nine [1, 2, 0]
                     %l = lane %s [2]
                     %same = eq %v, %nine
                     %any = any %same
                     %twice = splat 1:i64 : i64x2
                     scatter %v, %x, %twice size 4
                     yield %s, %l, %any)"),
              ElementsAre(5, 9, 4, 4, 0));
  EXPECT_THAT(Data, ElementsAre(5, 5, 4, 1));
}

TEST_F(Interpreter, ComputesInTheOperandsPrecision) {
  EXPECT_THAT(run(R"(%third = div 1.0:flong, 3.0:flong
                     %re = math cmul_re 1.0:f32, 2.0:f32, 3.0:f32, 4.0:f32
                     %big = math ldexp 3.0:f64, 4:i32
                     yield %third, %re, %big)"),
              ElementsAre(1.0L / 3, -5, 48));
}

TEST_F(Interpreter, ReadsTablesAndAllocas) {
  EXPECT_THAT(run(R"(%table = table "\01\FF"
                     %v = load %table : i8x2
                     %room = alloca size 4
                     %unset = load %room : i32
                     store 7:i32, %room
                     %set = load %room : i32
                     yield %v, %unset, %set)"),
              ElementsAre(1, -1, Junk, 7));
}

TEST_F(Interpreter, AnAbandonedChunkCanBeUndone) {
  const std::string Body = R"(%saved = save %x, 16:i64
                              %ok = try {
                                parallel 2:i64 [16, 32] (%i) {
                                  store 7:i32, %x
                                  yield
                                } (%i) {
                                  store 8:i32, %x
                                  abandon
                                  yield
                                }
                                yield true
                              }
                              %undo = not %ok
                              restore %saved, %undo
                              yield %ok)";
  Options.ParallelBody = 1;
  EXPECT_THAT(run(Body), ElementsAre(0));
  EXPECT_EQ(Data[0], 5);
  Options.ParallelBody = 0;
  EXPECT_THAT(run(Body), ElementsAre(1));
  EXPECT_EQ(Data[0], 7);
}

TEST_F(Interpreter, SaysWhyItStopped) {
  Options.StepLimit = 1000;
  EXPECT_EQ(outcomeOf("assume true"), Outcome::Finished);
  EXPECT_EQ(outcomeOf("assume false"), Outcome::FalseAssumption);
  EXPECT_EQ(outcomeOf("fail"), Outcome::Failed);
  EXPECT_EQ(outcomeOf("abandon"), Outcome::Abandoned);
  EXPECT_EQ(outcomeOf("div 1:u8, 0:u8"), Outcome::Trapped);
  EXPECT_EQ(outcomeOf("while { yield true } { yield }"), Outcome::OutOfSteps);
  EXPECT_EQ(outcomeOf("cast -1:i32 : u64 exact"), Outcome::Finished);
  Options.CheckExactCasts = true;
  EXPECT_EQ(outcomeOf("cast -1:i32 : u64 exact"), Outcome::FalseAssumption);
}

TEST_F(Interpreter, StopsAtTheEdgeOfMemory) {
  for (const std::string Ops :
       {"%p = offset %x, 13:i64 load %p : i32",
        "%p = offset %x, -1:i64 store 0:u8, %p", "load 0:ptr : i32",
        "save %x, 17:i64", "%p = table \"a\" store 0:u8, %p",
        R"(%p = if true {
             %room = alloca size 4
             yield %room
           } { yield %x }
           load %p : i32)"})
    EXPECT_EQ(outcomeOf(Ops), Outcome::OutOfBounds) << Ops;
}

} // namespace
} // namespace cuke::ir
