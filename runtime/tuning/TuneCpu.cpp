/// Tunes a region for the CPU, by trials in a rehearsal.
#include "runtime/OpenMP.h"
#include "runtime/SavedErrno.h"
#include "runtime/rehearsal/Journal.h"
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include "runtime/rehearsal/Understudies.h"
#include "runtime/tuning/CpuKnobs.h"
#include "runtime/tuning/Tuner.h"
#include <cstring>
#include <ctime>
#include <cuke/abi.h>
#include <fstream>

namespace cuke::runtime::tuning {
namespace {

/// In the order of `CpuKnobs::Name`.
std::vector<Knob> cpuKnobsFor(int Available) {
  std::vector<int> Threads = {Available};
  for (const int Fewer : {Available / 2, Available / 4, 1})
    if (Fewer >= 1 && Fewer < Threads.back())
      Threads.push_back(Fewer);
  return {{"threads", Threads},
          {"lookahead", {CpuKnobs::UsualLookahead, 0}},
          {"tiles", {CpuKnobs::UsualTiles, 25, 50, 200, 400}},
          {"tasks", Available > 1 ? std::vector{1, 2, 4} : std::vector{1}}};
}

std::string describeProcessor(int Threads) {
  std::string Model;
  std::ifstream Facts("/proc/cpuinfo");
  for (std::string Line; std::getline(Facts, Line) && !Line.empty();)
    for (const char *Wanted : {"cpu family", "model", "CPU part"})
      if (const size_t Colon = Line.find(':');
          Line.starts_with(Wanted) && Colon != std::string::npos)
        Model += Line.substr(Colon + 1);
  return std::to_string(Threads) + " threads, " +
         std::to_string(cuke_rt_settings() & cuke_rt_width_mask) + " bytes," +
         Model;
}

class RehearsedTrials : public TimedTrials {
public:
  RehearsedTrials(const cuke_rt_region &Region, double Seconds)
      : TimedTrials(Seconds), Region(Region) {}

  double time(const Variant &Tried) override {
    Rehearsal::journal().rewind();
    RehearsalHeap->freeAll();
    CpuKnobs Set(Tried);
    unsigned long long Launches = 0;
    const Clock::time_point Start = Clock::now();
    if (!Region.run(Region.context, &Launches))
      Rehearsal::fail();
    const double Seconds = secondsSince(Start);
    Asked |= Set.Asked;
    if (!Warm) // Threads wait for each other's faults in the first run.
      Warm = {Clock::now(), std::clock()};
    return Seconds;
  }

  bool heeds(size_t Which) const override { return Asked[Which]; }

  /// Threads spin between runs, so any time that they lack went to other work.
  bool hadProcessorsFor(int Threads) const {
    constexpr double Nearly = 0.85;
    return static_cast<double>(std::clock() - Warm->second) / CLOCKS_PER_SEC >=
           Nearly * Threads * secondsSince(Warm->first);
  }

private:
  const cuke_rt_region &Region;
  std::optional<std::pair<Clock::time_point, std::clock_t>> Warm;
  std::bitset<CpuKnobs::Count> Asked;
};

[[noreturn]] void holdTrials(const cuke_rt_region &Region,
                             std::span<const Knob> Knobs, double Seconds,
                             std::span<const cpu_set_t> Places,
                             std::span<char> Report) try {
  RehearsedTrials Runs(Region, Seconds);
  startUnderstudies(Places);
  const CpuKnobs Usual(defaultOf(Knobs)); // Rewinding must not unset its flag.
  Rehearsal::journal().open();
  Variant Winner = search(Knobs, Runs);
  // What suits a busy machine could halve the speed of every later run.
  const int Threads = Knobs[CpuKnobs::Threads].Values.front();
  if ((Winner[CpuKnobs::Threads] != Threads || Winner[CpuKnobs::Tasks] != 1) &&
      !Runs.hadProcessorsFor(Threads))
    Winner = defaultOf(Knobs);
  std::memcpy(Report.data(), &Winner, sizeof Winner);
  Rehearsal::finish();
} catch (...) {
  Rehearsal::fail();
}

std::optional<Variant> findByRehearsal(const cuke_rt_region &Region,
                                       std::span<const Knob> Knobs,
                                       double Seconds, const void *Floor) {
  // For the search to end by itself, rather than be cut off.
  constexpr double Grace = 0.9;
  Rehearsal Copy(Floor, sizeof(Variant));
  Rehearsal::Outcome End = Rehearsal::Failed;
  whileThreadsSleep([&](std::span<const cpu_set_t> Places) {
    End = Copy.start(Seconds);
    if (End == Rehearsal::IsTheCopy)
      holdTrials(Region, Knobs, Seconds * Grace, Places, Copy.report());
  });
  if (End == Rehearsal::Failed)
    return std::nullopt;
  // A kernel that is too slow to be tried is not tried again.
  Variant Winner = defaultOf(Knobs);
  if (End == Rehearsal::Finished)
    std::memcpy(&Winner, Copy.report().data(), sizeof Winner);
  return Winner;
}

[[gnu::cold, gnu::noinline]] Variant settleForCpu(const Case &Which,
                                                  const cuke_rt_region &Region,
                                                  const void *Floor) {
  const SavedErrno Errno;
  const auto Threads = static_cast<int>(Which.Runner);
  const Subject What = {Region.kernel, "cpu", describeProcessor(Threads),
                        cpuKnobsFor(Threads)};
  return settle(Which, What, [&](double Seconds) {
    return findByRehearsal(Region, What.Knobs, Seconds, Floor);
  });
}

} // namespace
} // namespace cuke::runtime::tuning

bool cuke_rt_run_tuned(const cuke_rt_region *Region, const char *Code,
                       unsigned long long SizeClass,
                       unsigned long long *Launches) {
  using namespace cuke::runtime;
  using namespace cuke::runtime::tuning;
  const Case Which = {Code, SizeClass,
                      static_cast<uintptr_t>(threadsAvailable())};
  const Variant *Known = findSettled(Which);
  const CpuKnobs Set(
      Known ? *Known : settleForCpu(Which, *Region, __builtin_dwarf_cfa()));
  return Region->run(Region->context, Launches);
}
