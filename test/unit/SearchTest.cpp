#include "runtime/tuning/Search.h"
#include "runtime/tuning/Notation.h"
#include <functional>
#include <gtest/gtest.h>
#include <random>

using namespace cuke::runtime::tuning;

namespace {

const std::vector<Knob> TwoKnobs = {{"threads", {8, 4, 1}},
                                    {"tiles", {100, 50, 200}}};
constexpr Variant Untuned = {8, 100};

/// Trials on a clock that only they move.
struct Pretence : Trials {
  explicit Pretence(std::function<double(const Variant &)> Cost)
      : Cost(std::move(Cost)) {}

  double time(const Variant &Tried) override {
    const double Seconds = Cost(Tried);
    Left -= Seconds;
    return Seconds;
  }
  double secondsLeft() const override { return Left; }
  bool heeds(size_t Which) const override { return Which != Ignored; }

  std::function<double(const Variant &)> Cost;
  double Left = 2.5;
  size_t Ignored = MaxKnobs;
};

double bestAtFourAndFifty(const Variant &Tried) {
  return 1e-3 * (Tried[0] == 4 ? 0.8 : 1) * (Tried[1] == 50 ? 0.9 : 1);
}

TEST(Search, FindsTheBestOfEachKnob) {
  Pretence Runs(bestAtFourAndFifty);
  EXPECT_EQ(search(TwoKnobs, Runs), (Variant{4, 50}));
}

TEST(Search, LeavesAKnobThatTheKernelIgnores) {
  Pretence Runs(bestAtFourAndFifty);
  Runs.Ignored = 0;
  EXPECT_EQ(search(TwoKnobs, Runs), (Variant{8, 50}));
}

TEST(Search, KeepsTheDefaultForASmallGain) {
  Pretence Runs(
      [](const Variant &Tried) { return Tried[0] == 4 ? 98e-5 : 1e-3; });
  EXPECT_EQ(search(TwoKnobs, Runs), Untuned);
}

TEST(Search, IsNotFooledByNoise) {
  std::mt19937 Random(1);
  for (int Attempt = 0; Attempt < 200; ++Attempt) {
    // All others are 3% slower, and any run may take 30% longer.
    Pretence Runs([&](const Variant &Tried) {
      return (Tried == Untuned ? 5e-3 : 5.15e-3) * (1 + Random() % 300 / 1e3);
    });
    EXPECT_EQ(search(TwoKnobs, Runs), Untuned);
  }
}

TEST(Search, EndsInTimeHoweverLongARunTakes) {
  for (const double Seconds : {1e-7, 1e-4, 0.03, 0.1, 0.3, 1.0}) {
    Pretence Runs([&](const Variant &Tried) {
      return bestAtFourAndFifty(Tried) * 1e3 * Seconds;
    });
    search(TwoKnobs, Runs);
    EXPECT_GE(Runs.Left, 0) << Seconds;
  }
}

TEST(Notation, ReadsOnlyWhatItWrites) {
  EXPECT_EQ(spell(TwoKnobs, {4, 200}), "threads=4,tiles=200");
  EXPECT_EQ(parseVariant(TwoKnobs, "threads=4,tiles=200"), (Variant{4, 200}));
  for (const char *Text :
       {"", "threads=4", "threads=0,tiles=200", "threads=4,tiles=200,",
        "threads=4,tiles=200,grid=6", "threads=-4,tiles=200",
        "threads=99999999999,tiles=200"})
    EXPECT_FALSE(parseVariant(TwoKnobs, Text)) << Text;
}

} // namespace
