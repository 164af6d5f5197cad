#include "runtime/tuning/Search.h"

#include <algorithm>
#include <cassert>

namespace cuke::runtime::tuning {
namespace {

/// Below this, the clock and the state of the caches outweigh any knob.
constexpr double ShortestRun = 5e-6;
constexpr size_t MaxValues = 8, MaxRounds = 41;
constexpr size_t MinKnobRounds = 3, MinFinalRounds = 7;
/// More rounds are run until a contest has lasted this long.
constexpr double KnobSeconds = 0.25, FinalSeconds = 0.5;
/// The share of the time that a variant may take, and still count as faster.
constexpr double KnobMargin = 0.985, FinalMargin = 0.97;

/// Variants that run in turns, each against the first.
class Contest {
public:
  explicit Contest(const Variant &Holder) : Entrants{Holder} {}

  void enter(const Variant &Rival) {
    assert(Count < MaxValues);
    Entrants[Count++] = Rival;
  }

  /// Stops before \p Runs has less than \p Reserve left.
  void hold(Trials &Runs, size_t MinRounds, double Seconds, double Reserve) {
    const double Start = Runs.secondsLeft();
    for (; Rounds < MaxRounds; ++Rounds) {
      if (Rounds >= MinRounds && Start - Runs.secondsLeft() >= Seconds)
        return;
      // Each round starts elsewhere, so that no variant always follows another.
      for (size_t Turn = 0; Turn < Count; ++Turn) {
        if (Runs.secondsLeft() <= Reserve)
          return;
        const size_t Next = (Turn + Rounds) % Count;
        Times[Next][Rounds] = Runs.time(Entrants[Next]);
      }
    }
  }

  size_t rounds() const { return Rounds; }

  /// The entrant's time over the first's, in the round that lies at \p Rank
  /// between its best, 0, and its worst, 1.
  double ratio(size_t Entrant, double Rank) const {
    std::array<double, MaxRounds> Ratios;
    for (size_t Round = 0; Round < Rounds; ++Round)
      Ratios[Round] = Times[Entrant][Round] / Times[0][Round];
    std::sort(Ratios.begin(), Ratios.begin() + Rounds);
    return Ratios[std::min(static_cast<size_t>(Rank * Rounds), Rounds - 1)];
  }

  const Variant &winner() const {
    size_t Best = 0;
    for (size_t Rival = 1; Rival < Count && Rounds > 0; ++Rival)
      if (ratio(Rival, 0.5) < (Best ? ratio(Best, 0.5) : KnobMargin))
        Best = Rival;
    return Entrants[Best];
  }

private:
  std::array<Variant, MaxValues> Entrants;
  std::array<std::array<double, MaxRounds>, MaxValues> Times{};
  size_t Count = 1, Rounds = 0;
};

} // namespace

Variant defaultOf(std::span<const Knob> Knobs) {
  Variant Usual{};
  std::ranges::transform(Knobs, Usual.begin(),
                         [](const Knob &Each) { return Each.Values.front(); });
  return Usual;
}

Variant search(std::span<const Knob> Knobs, Trials &Runs) {
  const Variant Usual = defaultOf(Knobs);
  Runs.time(Usual); // The first run meets cold memory.
  const double Before = Runs.secondsLeft();
  if (Before <= 0 || Runs.time(Usual) < ShortestRun)
    return Usual;
  const double OneTrial = Before - Runs.secondsLeft();
  const double ForFinal = (2 * MinFinalRounds + 3) * OneTrial;

  Variant Best = Usual;
  for (size_t Turned = 0; Turned < Knobs.size(); ++Turned) {
    const std::span<const int> Values = Knobs[Turned].Values;
    if (!Runs.heeds(Turned) || Values.size() == 1)
      continue;
    Contest Settings(Best);
    for (const int Value : Values.subspan(1)) {
      Variant Rival = Best;
      Rival[Turned] = Value;
      Settings.enter(Rival);
    }
    Settings.hold(Runs, MinKnobRounds, KnobSeconds, ForFinal);
    Best = Settings.winner();
  }
  if (Best == Usual)
    return Usual;

  Contest Final(Usual);
  Final.enter(Best);
  Final.hold(Runs, MinFinalRounds, FinalSeconds, OneTrial);
  const bool IsClear = Final.rounds() >= MinFinalRounds &&
                       Final.ratio(1, 0.5) < FinalMargin &&
                       Final.ratio(1, 0.8) < 1;
  return IsClear ? Best : Usual;
}

} // namespace cuke::runtime::tuning
