#include "rewriter/Options.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuke::rewriter {

static Error checkTargets(StringRef List) {
  for (StringRef Target : split(List, ',')) {
    if (Target == "cuda" || Target == "sim" || Target == "opencl")
      return createStringError("this build lacks the target '" + Target +
                               "'; use targets=cpu");
    if (Target != "cpu")
      return createStringError("unknown target '" + Target +
                               "'; the targets are cpu, cuda, sim and opencl");
  }
  return Error::success();
}

static Error checkReportFile(StringRef Path) {
  if (Path.ends_with(".json"))
    return Error::success();
  if (Path.ends_with(".html"))
    return createStringError("this build cannot write an HTML report; use "
                             "'report' or 'report=FILE.json'");
  return createStringError("the report's file '" + Path +
                           "' must end in .json");
}

Options Options::defaultsFor(StringRef InstalledFile) {
  SmallString<256> Path;
  if (sys::fs::real_path(InstalledFile, Path))
    Path = InstalledFile;
  sys::path::remove_filename(Path);
  sys::path::remove_filename(Path);
  sys::path::append(Path, "bin", "cuke-opt");
  return {.Optimizer = std::string(Path)};
}

Error Options::set(StringRef Option) {
  auto [Name, Value] = Option.split('=');
  if (Name == "targets")
    return checkTargets(Value);
  if (Option == "report") {
    PrintReport = true;
  } else if (Name == "report") {
    ReportFile = Value;
    return checkReportFile(Value);
  } else if (Option == "dump-ir") {
    DumpIR = true;
  } else if (Option == "dump-code") {
    DumpCode = true;
  } else if (Name == "time-limit") {
    if (Value.getAsInteger(10, TimeLimitSeconds) || TimeLimitSeconds == 0)
      return createStringError(
          "time-limit needs a positive whole number of seconds, not '" + Value +
          "'");
  } else if (Name == "optimizer" && !Value.empty()) {
    Optimizer = Value;
  } else {
    return createStringError(
        "unknown option '" + Option +
        "'; the options are targets=LIST, report, report=FILE.json, dump-ir, "
        "dump-code, time-limit=SECONDS and optimizer=PATH");
  }
  return Error::success();
}

} // namespace cuke::rewriter
