/// Decides when a kernel is tuned, and remembers the winners.
#ifndef CUKE_RUNTIME_TUNING_TUNER_H
#define CUKE_RUNTIME_TUNING_TUNER_H

#include "runtime/tuning/Search.h"
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace cuke::runtime::tuning {

using Clock = std::chrono::steady_clock;

/// What has one winner within a process.
struct Case {
  /// The name of the generated code, which holds a hash of it.
  const char *Code;
  uint64_t SizeClass;
  /// Tells devices, and numbers of threads, apart.
  uintptr_t Runner;

  friend bool operator==(const Case &, const Case &) = default;
};

/// The winner that `settle` has given for \p Which, if any. Takes no lock.
const Variant *findSettled(const Case &Which);

struct Subject {
  const char *Kernel;
  /// As in CUKE_TRACE, and all else about the device that speed depends on.
  std::string Device, Hardware;
  std::vector<Knob> Knobs;
};

/// Takes at most about that many seconds. Gives nothing if the kernel cannot be
/// tried on this call's inputs.
using Finder = std::function<std::optional<Variant>(double Seconds)>;

/// The variant that CUKE_TUNE asks for, or the one on disk, or the one that
/// \p Find gives, or else the default.
Variant settle(const Case &Which, const Subject &What, const Finder &Find);

/// Trials that end at a time on the clock.
class TimedTrials : public Trials {
public:
  explicit TimedTrials(double Seconds) : Seconds(Seconds) {}
  double secondsLeft() const final { return Seconds - secondsSince(Start); }

  static double secondsSince(Clock::time_point Then) {
    return std::chrono::duration<double>(Clock::now() - Then).count();
  }

private:
  const double Seconds;
  const Clock::time_point Start = Clock::now();
};

} // namespace cuke::runtime::tuning

#endif
