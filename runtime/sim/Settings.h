#ifndef CUKE_RUNTIME_SIM_SETTINGS_H
#define CUKE_RUNTIME_SIM_SETTINGS_H

#include "runtime/sim/Errors.h"
#include <string>

namespace cuke::runtime::sim {

/// What CUKE_SIM_FAULT asks for.
class InjectedFault {
public:
  InjectedFault() = default;
  /// Nothing unless \p Text has the form STEP:ERROR or STEP:ERROR:N.
  static std::optional<InjectedFault> parse(std::string_view Text);

  /// Counts one run of \p Reached, and throws if that is to fail.
  void pass(std::string_view Reached);

private:
  std::string Step;
  Result Error = Result::Success;
  /// Zero for all of them.
  unsigned long long FailingRun = 0, Runs = 0;
};

struct Settings {
  /// Reads the environment. Ends the program if a value makes no sense.
  Settings();

  InjectedFault Fault;
  unsigned long long MemoryBytes, Seed;
  bool PrintsStatistics;
};

} // namespace cuke::runtime::sim

#endif
