#include "runtime/sim/Settings.h"

#include "runtime/Environment.h"
#include <algorithm>
#include <charconv>

namespace cuke::runtime::sim {
namespace {

constexpr std::string_view Steps[] = {
    "kernel",
#define CUKE_DRIVER_FUNCTION(Name, Symbol, Parameters) #Symbol,
#include "runtime/device/DriverApi.def"
};

std::optional<unsigned long long> numberIn(std::string_view Text) {
  unsigned long long Number = 0;
  const auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Number);
  return Error == std::errc() && End == Text.end() ? std::optional(Number)
                                                   : std::nullopt;
}

template <typename T>
T readVariable(const char *Name, T Default,
               std::optional<T> (*Parse)(std::string_view),
               const char *Remedy) {
  const std::string_view Text = variable(Name);
  if (Text.empty())
    return Default;
  if (std::optional<T> Value = Parse(Text))
    return *Value;
  reject(Name, Remedy);
}

} // namespace

std::optional<InjectedFault> InjectedFault::parse(std::string_view Text) {
  const auto NextField = [&] {
    const std::string_view Field = Text.substr(0, Text.find(':'));
    Text.remove_prefix(std::min(Field.size() + 1, Text.size()));
    return Field;
  };
  InjectedFault Fault;
  Fault.Step = NextField();
  const std::optional<Result> Error = errorNamed(NextField());
  const std::optional<unsigned long long> Run =
      Text.empty() ? 0 : numberIn(Text);
  if (!Error || !Run || !std::ranges::count(Steps, Fault.Step))
    return std::nullopt;
  Fault.Error = *Error;
  Fault.FailingRun = *Run;
  return Fault;
}

void InjectedFault::pass(std::string_view Reached) {
  if (Reached == Step && (++Runs == FailingRun || FailingRun == 0))
    throw Result(Error);
}

Settings::Settings()
    : Fault(readVariable<InjectedFault>(
          "CUKE_SIM_FAULT", {}, InjectedFault::parse,
          "it must be STEP:ERROR or STEP:ERROR:N, as in "
          "cuInit:CUDA_ERROR_NO_DEVICE")),
      MemoryBytes(readVariable("CUKE_SIM_MEMORY", ~0ULL, numberIn,
                               "it must be a number of bytes")),
      Seed(
          readVariable("CUKE_SIM_SEED", 0ULL, numberIn, "it must be a number")),
      PrintsStatistics(isOn("CUKE_SIM_STATS")) {}

} // namespace cuke::runtime::sim
