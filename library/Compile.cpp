/// Takes functions along the plugin's path, from cuke-opt to one C++ file.
/// Since the passes run in that process, a program may link any LLVM or isl of
/// its own.
#include "ir/Parser.h"
#include "library/Entry.h"
#include "library/FunctionState.h"
#include "rewriter/DeviceModule.h"
#include "rewriter/Prelude.h"
#include "rewriter/Report.h"
#include "rewriter/Shield.h"
#include "llvm/ADT/StringSet.h"
#include <dlfcn.h>

using namespace cuke::rewriter;
using cuke::library::Entry;
using cuke::library::FunctionState;

namespace cuke::compiler {
namespace {

void check(llvm::Error Fault) {
  if (Fault)
    throw error(toString(std::move(Fault)));
}

Options parseOptions(const std::vector<std::string> &Given) {
  Dl_info Self;
  if (!dladdr(reinterpret_cast<void *>(&parseOptions), &Self))
    throw error("libcuke_compiler cannot tell where it is installed");
  Options Opts = Options::defaultsFor(Self.dli_fname);
  for (const std::string &Option : Given)
    check(Opts.set(Option));
  if (Opts.Tune)
    throw error("the option tune is for the plugin and cuke-rewrite only");
  check(Opts.finish());
  return Opts;
}

/// Also gives the name of the generated function.
std::pair<const Optimized *, std::string>
generate(Optimizer &Tool, const ir::Function &F, CodeChoices Choices) {
  const std::unique_ptr<ir::Function> Copy = ir::copyOf(F);
  llvm::Expected<const Optimized &> Result =
      Tool.optimize(*Copy, F.Name, Choices);
  if (!Result)
    throw error("in '" + F.Name + "': " + toString(Result.takeError()));
  return {&*Result, Copy->Name};
}

KernelReport reportOn(const FunctionState &S, const Optimized &Result) {
  KernelReport Report;
  Report.Name = S.Code.Name;
  if (S.Place.Line != 0) {
    Report.File = S.Code.Files[S.Place.File];
    Report.Line = Report.LastLine = S.Place.Line;
    Report.Column = S.Place.Column;
  }
  for (const ir::Remark &Line : Result.Remarks) {
    Report.add(Line);
    if (Line.File == Report.File)
      Report.Line = std::min(Report.Line, Line.Line);
  }
  Report.addCode(Result);
  return Report;
}

sources assemble(llvm::ArrayRef<Entry> Entries, const Options &Opts) {
  std::vector<const Optimized *> Generated;
  for (const Entry &E : Entries) {
    Generated.push_back(E.Fast);
    if (E.PlainName != E.FastName) // They are one under backend=plain.
      Generated.push_back(E.Plain);
  }
  std::string Text = preludeFor(Generated);
  DeviceModule Module(gpuCodeOf(Generated));
  check(Module.dump(Opts));
  if (Module.isNeeded()) {
    check(Module.addTargets(Opts));
    Text += Module.text();
  }
  for (const Entry &E : Entries)
    Text += "\n" + E.definition();
  return {shield(Text, [](llvm::StringRef) { return false; }),
          Opts.hasDeviceTarget() ? Module.source() : ""};
}

} // namespace

sources compile(const std::vector<function> &Functions,
                const std::vector<std::string> &Given) {
  const Options Opts = parseOptions(Given);
  Options AsWritten;
  AsWritten.Optimizer = Opts.Optimizer;
  AsWritten.TimeLimitSeconds = Opts.TimeLimitSeconds;
  AsWritten.Backend = "plain";
  Optimizer Fast(Opts), Plain(AsWritten);
  llvm::StringSet<> Names;
  std::vector<Entry> Entries;
  std::vector<KernelReport> Reports;
  for (const function &F : Functions) {
    const FunctionState &S = FunctionState::of(F);
    if (!Names.insert(S.Code.Name).second)
      throw error("two functions are named '" + S.Code.Name + "'");
    Entry &E = Entries.emplace_back(Entry{S.Code.Name, S.ParameterTypes});
    std::tie(E.Fast, E.FastName) = generate(
        Fast, S.Code, {Opts.hasDeviceTarget(), Opts.BlockSize, Opts.OpenCl});
    std::tie(E.Plain, E.PlainName) = generate(Plain, S.Code, {});
    Reports.push_back(reportOn(S, *E.Fast));
  }
  check(emitReport(Reports, Opts));
  return Entries.empty() ? sources() : assemble(Entries, Opts);
}

} // namespace cuke::compiler
