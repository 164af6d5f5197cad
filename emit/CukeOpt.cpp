/// cuke-opt: runs passes and back ends on text IR. The plugin runs it as a
/// process of its own, which keeps isl apart from the copy in Clang's library,
/// and a crash or a long run apart from the user's compile.
#include "emit/Extension.h"
#include "emit/cpu/EffectsTable.h"
#include "ir/Builder.h"
#include "ir/Parser.h"
#include "ir/Printer.h"
#include "ir/RemarkJson.h"
#include "ir/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#include <future>

using namespace cuke;
namespace cl = llvm::cl;

namespace {

enum class Form { IR, Code, Report, Json };

cl::OptionCategory Category("cuke-opt options");
cl::opt<std::string> InputPath(cl::Positional, cl::desc("FILE"), cl::init("-"),
                               cl::cat(Category));
cl::opt<std::string> OutputPath("o", cl::desc("Where to write"), cl::init("-"),
                                cl::value_desc("FILE"), cl::cat(Category));
cl::list<std::string>
    PassNames("passes", cl::CommaSeparated, cl::cat(Category),
              cl::desc("The passes to run, or `none` (default: the pipeline)"));
cl::opt<Form> Emit(
    "emit", cl::desc("What to write"), cl::init(Form::IR), cl::cat(Category),
    cl::values(clEnumValN(Form::IR, "ir", "The IR (default)"),
               clEnumValN(Form::Code, "code", "Source, without its support"),
               clEnumValN(Form::Report, "report", "A line for each loop"),
               clEnumValN(Form::Json, "json", "All that the plugin needs")));
cl::opt<bool> PrintAfterAll("print-after-all", cl::cat(Category),
                            cl::desc("Print the IR after each pass on stderr"));
cl::opt<bool> Locations("locations", cl::cat(Category),
                        cl::desc("Write the IR with its source locations"));
cl::opt<bool> Check("check", cl::cat(Category),
                    cl::desc("Test each pass against the interpreter"));

cl::opt<bool>
    Gpu("gpu", cl::cat(Category),
        cl::desc("Use the CUDA back end; report and json cover both"));
cl::opt<bool> OpenCl("opencl", cl::cat(Category),
                     cl::desc("As --gpu, with kernels in OpenCL C"));
cl::opt<unsigned> BlockSize("block-size", cl::cat(Category),
                            cl::init(emit::EmitOptions().BlockSize),
                            cl::desc("The most threads that a block may have"));
cl::opt<bool> SourceLines("source-lines", cl::cat(Category),
                          cl::desc("Give CPU code the lines of its source"));

cl::list<std::string>
    Extensions("load", cl::value_desc("FILE"), cl::cat(Category),
               cl::desc("Load the passes and back ends of an extension"));
cl::list<std::string> AddedPasses(
    "add-pass", cl::CommaSeparated, cl::value_desc("NAME[@AFTER]"),
    cl::cat(Category),
    cl::desc("Also run this pass, after another (default: simplify)"));
cl::opt<std::string>
    HostBackend("backend", cl::value_desc("NAME"), cl::init("cpu"),
                cl::cat(Category),
                cl::desc("The back end for the host (default: cpu)"));

/// A back end, and the passes to run before it.
struct Route {
  explicit Route(const emit::Backend &Target)
      : Target(Target), Passes(Target.Pipeline()) {}

  /// Puts \p Pass behind the first \p After, if any, and what was added there.
  void insert(const passes::PassInfo &Pass, llvm::StringRef After) {
    auto Place = llvm::find_if(Passes, [&](const passes::PassInfo &Other) {
      return Other.Name == After;
    });
    if (Place == Passes.end())
      return;
    do
      ++Place;
    while (Place != Passes.end() && llvm::is_contained(Added, Place->Name));
    Passes.insert(Place, Pass);
    Added.push_back(Pass.Name);
  }

  emit::Backend Target;
  llvm::SmallVector<passes::PassInfo, 0> Passes;
  llvm::SmallVector<llvm::StringRef> Added;
};

struct Routes {
  /// `Cpu` takes the functions that another `Host` leaves.
  Route Host, Cpu{emit::Cpu}, Device{OpenCl ? emit::OpenCl : emit::Cuda};
};

bool hasDevice() { return Gpu || OpenCl; }

llvm::Error replacePasses(Route &Chosen, const emit::Registry &Known) {
  Chosen.Passes.clear();
  for (const std::string &Name : PassNames) {
    if (Name == "none")
      continue;
    llvm::Expected<passes::PassInfo> Pass = Known.passNamed(Name);
    if (!Pass)
      return Pass.takeError();
    Chosen.Passes.push_back(*Pass);
  }
  return llvm::Error::success();
}

llvm::Error addPass(Routes &All, llvm::StringRef Request,
                    const emit::Registry &Known) {
  auto [Name, After] = Request.split('@');
  if (!Request.contains('@'))
    After = "simplify";
  if (llvm::Error Unknown = Known.passNamed(After).takeError())
    return Unknown;
  llvm::Expected<passes::PassInfo> Pass = Known.passNamed(Name);
  if (!Pass)
    return Pass.takeError();
  for (Route *Each : {&All.Host, &All.Cpu, &All.Device})
    Each->insert(*Pass, After);
  return llvm::Error::success();
}

llvm::Expected<Routes> chosenRoutes() {
  emit::Registry Known;
  for (const std::string &Path : Extensions)
    if (llvm::Error Unfit = emit::loadExtension(Path, Known))
      return Unfit;
  llvm::Expected<emit::Backend> Host = Known.backendNamed(HostBackend);
  if (!Host)
    return Host.takeError();
  Routes All{Route(*Host)};
  if (!PassNames.empty())
    if (llvm::Error Unknown =
            replacePasses(hasDevice() ? All.Device : All.Host, Known))
      return Unknown;
  for (const std::string &Request : AddedPasses)
    if (llvm::Error Unknown = addPass(All, Request, Known))
      return Unknown;
  return All;
}

/// A function on its way through a back end.
struct Compilation {
  Compilation(std::unique_ptr<ir::Function> Input, const Route &Way)
      : F(std::move(Input)), Way(Way), Log(*F) {}

  llvm::Error runPasses() {
    return passes::runPasses(*F, Way.Passes, Log,
                             {PrintAfterAll ? &llvm::errs() : nullptr, Check});
  }
  emit::Output emit(const emit::Backend &Target) {
    // The driver looks for these words after a crash or an exception.
    const llvm::PrettyStackTraceFormat Place("cuke is in the back end '%s'",
                                             Target.Name.str().c_str());
    return
        [&]() noexcept { return Target.Emit(*F, {BlockSize, SourceLines}); }();
  }
  emit::Output emit() { return emit(Way.Target); }

  std::unique_ptr<ir::Function> F;
  const Route &Way;
  passes::Report Log;
};

/// The host's code for one function, and how it came about.
struct HostResult {
  std::unique_ptr<Compilation> Steps;
  emit::Source Source;
};

std::string supportOfCpu() {
  ir::Function Empty("empty");
  ir::Builder(Empty, Empty.body()).yield();
  return emit::Cpu.Emit(Empty, {}).Host.Support;
}

llvm::Expected<HostResult> compileOn(const Route &Way,
                                     std::unique_ptr<ir::Function> F) {
  HostResult Result{std::make_unique<Compilation>(std::move(F), Way)};
  if (llvm::Error Fault = Result.Steps->runPasses())
    return Fault;
  Result.Source = Result.Steps->emit().Host;
  return Result;
}

llvm::Expected<HostResult> compileForHost(std::unique_ptr<ir::Function> F,
                                          const Routes &All) {
  if (All.Host.Target.Name == emit::Cpu.Name)
    return compileOn(All.Host, std::move(F));
  llvm::Expected<HostResult> Result = compileOn(All.Host, ir::copyOf(*F));
  if (!Result)
    return Result;
  // A file has one support text, whichever back end each function took.
  const std::string Support = supportOfCpu() + Result->Source.Support;
  // Schedules and tuning speak of the code that cuke itself makes.
  if (Result->Source.Code.empty() || !F->Schedule.empty() || F->Tuned)
    Result = compileOn(All.Cpu, std::move(F));
  else
    Result->Source.Code += "\nnamespace __cuke {\n" +
                           emit::effectsTable(*Result->Steps->F) + "}\n";
  if (Result)
    Result->Source.Support = Support;
  return Result;
}

llvm::json::Object deviceAnswer(Compilation &ForGpu) {
  const emit::Output Generated = ForGpu.emit(emit::Cuda);
  llvm::json::Object Answer{{"wrapper_support", Generated.Host.Support},
                            {"wrapper", Generated.Host.Code},
                            {"cuda_support", Generated.Device.Support},
                            {"cuda", Generated.Device.Code},
                            {"kernels", Generated.Kernels}};
  if (OpenCl) {
    // After CUDA, since this changes the function.
    const emit::Source Kernels = ForGpu.emit(emit::OpenCl).Device;
    Answer["opencl_support"] = Kernels.Support;
    Answer["opencl"] = Kernels.Code;
  }
  return Answer;
}

void writeJson(const HostResult &Host, Compilation *ForGpu,
               llvm::raw_ostream &OS) {
  llvm::json::Object Answer{{"support", Host.Source.Support},
                            {"code", Host.Source.Code},
                            {"remarks", Host.Steps->Log.remarks()},
                            {"gpu", nullptr}};
  if (ForGpu)
    Answer["gpu"] = deviceAnswer(*ForGpu);
  OS << llvm::json::Value(std::move(Answer)) << "\n";
}

void writeReport(const Compilation &ForHost, llvm::raw_ostream &OS) {
  const std::vector<ir::Remark> Lines = ForHost.Log.remarks();
  for (const ir::Remark &Line : Lines)
    OS << "@" << ForHost.F->Name << ":" << Line.Line << ": " << Line.Outcome
       << ": " << Line.Detail << (Line.Remedy.empty() ? "" : "; ")
       << Line.Remedy << "\n";
  for (const ir::Remark &Line : Lines) {
    for (const std::string &Request : Line.Schedule)
      OS << "@" << ForHost.F->Name << ": schedule: " << Request << "\n";
    for (const ir::Refusal &Why : Line.Refusals)
      OS << "@" << ForHost.F->Name << ": " << Why.message() << "\n";
  }
}

/// Writes the report or the JSON, which cover the host and any device.
llvm::Error summarize(std::unique_ptr<ir::Function> F, const Routes &All,
                      llvm::raw_ostream &OS) {
  std::optional<Compilation> ForGpu;
  if (hasDevice())
    ForGpu.emplace(ir::copyOf(*F), All.Device);
  // Listings of the two would be jumbled, and an extension's passes need not be
  // fit to run side by side.
  const bool AtOnce = ForGpu && !PrintAfterAll && Extensions.empty();
  auto ForHost = std::async(AtOnce ? std::launch::async : std::launch::deferred,
                            [&] { return compileForHost(std::move(F), All); });
  llvm::Error OnGpu = ForGpu ? ForGpu->runPasses() : llvm::Error::success();
  llvm::Expected<HostResult> Host = ForHost.get();
  if (llvm::Error Fault = llvm::joinErrors(std::move(OnGpu), Host.takeError()))
    return Fault;

  if (ForGpu)
    Host->Steps->Log.addDeviceNotes(ForGpu->Log);
  if (Emit == Form::Json)
    writeJson(*Host, ForGpu ? &*ForGpu : nullptr, OS);
  else
    writeReport(*Host->Steps, OS);
  return llvm::Error::success();
}

llvm::Error compile(std::unique_ptr<ir::Function> F, const Routes &All,
                    llvm::raw_ostream &OS) {
  if (llvm::Error Malformed = ir::verify(*F))
    return Malformed;
  if (Emit == Form::Report || Emit == Form::Json)
    return summarize(std::move(F), All, OS);
  Compilation Chosen(std::move(F), hasDevice() ? All.Device : All.Host);
  if (llvm::Error Fault = Chosen.runPasses())
    return Fault;
  for (const ir::Remark &Line : Chosen.Log.remarks())
    if (!Line.Refusals.empty() && !hasDevice())
      return llvm::createStringError(Line.Refusals.front().message());
  if (Emit == Form::IR) {
    ir::print(*Chosen.F, OS, Locations);
  } else {
    const emit::Output Generated = Chosen.emit();
    OS << Generated.Device.Code << Generated.Host.Code;
  }
  return llvm::Error::success();
}

llvm::Error run(llvm::raw_ostream &OS) {
  llvm::Expected<Routes> All = chosenRoutes();
  if (!All)
    return All.takeError();
  const auto Input = llvm::MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!Input)
    return llvm::createFileError(InputPath, Input.getError());
  auto Functions = ir::parse((*Input)->getBuffer(), InputPath);
  if (!Functions)
    return Functions.takeError();

  for (auto &F : *Functions)
    if (llvm::Error Fault = compile(std::move(F), *All, OS))
      return Fault;
  return llvm::Error::success();
}

} // namespace

int main(int Argc, char **Argv) {
  const llvm::InitLLVM Init(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "Runs cuke's passes on text IR\n");
  llvm::setBugReportMsg(
      Extensions.empty()
          ? "cuke-opt crashed. This is a fault in cuke.\n"
          : "cuke-opt crashed. This is a fault in an extension or in cuke.\n");
  const llvm::ExitOnError Exit("cuke-opt: error: ");
  Exit(llvm::writeToOutput(OutputPath, run));
}
