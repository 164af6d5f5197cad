/// CUKE_VERIFY: rehearses the user's code before each run of a region, and
/// holds the real run against it.
#include "runtime/KernelTable.h"
#include "runtime/SavedFloatingPoint.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include "runtime/verify/Comparison.h"
#include "runtime/verify/Watcher.h"
#include <cfenv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <cuke/abi.h>
#include <utility>

namespace cuke::runtime::verify {
namespace {

struct Tally {
  unsigned long long Agreed = 0;
  bool HasDiffered = false;
  /// By the reason.
  std::map<std::string, unsigned long long> Unchecked;
};

[[gnu::destructor]] void printTallies() {
  for (const auto &[Kernel, Runs] : KernelTable<Tally>::rows()) {
    std::string Line = std::to_string(Runs.Agreed) + " agreed";
    if (Runs.HasDiffered)
      Line += ", and then one differed";
    for (const auto &[Reason, Count] : Runs.Unchecked)
      Line += "; " + std::to_string(Count) + " not checked, as " + Reason;
    std::fprintf(stderr, "cuke: verify: %s: %s\n", Kernel.c_str(),
                 Line.c_str());
  }
}

/// The rehearsals of one run of a region.
class Inquiry {
public:
  Inquiry(const void *Call, const cuke_rt_signature &Region,
          const void *const *Values, const void *Floor)
      : Call(Call), Region(Region), Values(Values), Generated(Floor),
        AsWritten(Floor), Nudged{Transcript(Floor), Transcript(Floor)} {}

  /// Also returns in each rehearsal that is to run the user's code.
  void rehearse(const cuke_rt_region &OnCpu);
  Evidence evidence() const {
    return {Generated, AsWritten,
            std::span(Nudged, Region.effects->takes_liberties ? 2 : 0)};
  }

  /// Null if the run can be checked.
  const char *Obstacle = nullptr;

private:
  bool rehearseGenerated(const cuke_rt_region &OnCpu);
  bool rehearseAsWritten(Transcript &Into, int Rounding, double Seconds);

  const void *const Call;
  const cuke_rt_signature &Region;
  const void *const *const Values;
  Transcript Generated, AsWritten, Nudged[2];
};

bool Inquiry::rehearseGenerated(const cuke_rt_region &OnCpu) {
  const Rehearsal::Outcome End = Generated.start(0);
  if (End != Rehearsal::IsTheCopy)
    return End == Rehearsal::Finished;
  try {
    Rehearsal::journal().open();
    unsigned long long Launches = 0;
    OnCpu.run(OnCpu.context, &Launches);
  } catch (...) {
    Rehearsal::fail();
  }
  // They lie in the caller's frame, where they would pass for part of an array.
  const void *const *Result = Values + Region.inputs;
  for (const cuke_rt_result &Each : resultsOf(Region))
    std::memset(const_cast<void *>(*Result++), 0, Each.type.bytes);
  Generated.scribe().addOverwritten();
  Rehearsal::finish();
}

bool Inquiry::rehearseAsWritten(Transcript &Into, int Rounding,
                                double Seconds) {
  const Rehearsal::Outcome End = Into.start(Seconds);
  if (End == Rehearsal::IsTheCopy)
    prepareWatch(Call, Region, Values, Rounding, Into.scribe());
  return End == Rehearsal::Finished;
}

void Inquiry::rehearse(const cuke_rt_region &OnCpu) {
  const SavedErrno Errno;
  const SavedFloatingPoint Flags;
  if (Region.effects->has_atomics) {
    Obstacle = "the order of its atomics is free";
    return;
  }
  if (int Probe = 0; !readSafely(&Probe, Addresses::of(&Probe, sizeof Probe))) {
    Obstacle = "the system forbids process_vm_readv";
    return;
  }
  for (const cuke_rt_array &Each : arraysOf(Region))
    if (Each.is_tensor)
      cuke_rt_tensor_fetch(tensorAt(startOf(Each, Values)).bytes(), false);

  Obstacle = "its trial failed (a throw, an assertion, device memory, a "
             "sanitizer, or too little memory)";
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  if (!rehearseGenerated(OnCpu) ||
      !rehearseAsWritten(AsWritten, std::fegetround(), 0))
    return;
  Obstacle = "it does not end well under other rounding";
  const double Limit =
      5 + 20 * std::chrono::duration<double>(Clock::now() - Start).count();
  if (!Region.effects->takes_liberties ||
      (rehearseAsWritten(Nudged[0], FE_UPWARD, Limit) &&
       rehearseAsWritten(Nudged[1], FE_DOWNWARD, Limit)))
    Obstacle = nullptr;
}

void conclude(const char *Kernel, Comparison &Outputs) {
  const SavedErrno Errno;
  const SavedFloatingPoint Flags;
  const std::optional<std::string> Difference = Outputs.firstDifference();
  KernelTable<Tally>::update(Kernel, [&](Tally &Runs) {
    if (!Difference)
      ++Runs.Agreed;
    else if (!std::exchange(Runs.HasDiffered, true))
      std::fprintf(stderr, "cuke: verify: %s differs: %s\n", Kernel,
                   Difference->c_str());
  });
}

bool runAsUsual(const cuke_rt_region &Usual) {
  unsigned long long Unused = 0;
  return Usual.run(Usual.context, &Unused);
}

bool runAndCheck(const void *Call, const cuke_rt_signature &Region,
                 const void *const *Values, const cuke_rt_region &OnCpu,
                 const cuke_rt_region &Usual, const void *Floor) {
  Inquiry Runs(Call, Region, Values, Floor);
  Runs.rehearse(OnCpu);
  if (RehearsalHeap)
    return false;
  if (Runs.Obstacle) {
    KernelTable<Tally>::update(
        Usual.kernel, [&](Tally &Own) { ++Own.Unchecked[Runs.Obstacle]; });
    return runAsUsual(Usual);
  }
  Comparison Outputs(Region, Values, Runs.evidence());
  if (!runAsUsual(Usual))
    return false;
  conclude(Usual.kernel, Outputs);
  return true;
}

} // namespace
} // namespace cuke::runtime::verify

bool cuke_rt_verify(const void *Call, const cuke_rt_signature *Region,
                    const void *const *Values, const cuke_rt_region *OnCpu,
                    const cuke_rt_region *Usual) {
  using namespace cuke::runtime;
  using namespace cuke::runtime::verify;
  // The user's code for a region may call other kernels.
  if (RehearsalHeap)
    return false;
  if (KernelTable<Tally>::update(Usual->kernel,
                                 [](Tally &Runs) { return Runs.HasDiffered; }))
    return runAsUsual(*Usual);
  const bool HasRun =
      runAndCheck(Call, *Region, Values, *OnCpu, *Usual, __builtin_dwarf_cfa());
  if (RehearsalHeap)
    beginWatch();
  return HasRun;
}
