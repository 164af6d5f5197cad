/// cuke-opt: runs passes and back ends on text IR. The plugin runs it as a
/// process of its own, which keeps isl apart from the copy in Clang's library,
/// and a crash or a long run apart from the user's compile.
#include "emit/Backend.h"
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

const emit::Backend &chosenBackend() {
  return OpenCl ? emit::OpenCl : Gpu ? emit::Cuda : emit::Cpu;
}

llvm::Expected<std::vector<passes::PassInfo>> chosenPasses() {
  if (PassNames.empty())
    return chosenBackend().Pipeline().vec();
  std::vector<passes::PassInfo> Chosen;
  for (const std::string &Name : PassNames) {
    if (Name == "none")
      continue;
    llvm::Expected<passes::PassInfo> Pass = passes::passNamed(Name);
    if (!Pass)
      return Pass.takeError();
    Chosen.push_back(*Pass);
  }
  return Chosen;
}

/// A function on its way through a back end.
struct Compilation {
  Compilation(ir::Function &F, const emit::Backend &Target)
      : F(F), Target(Target), Log(F) {}

  llvm::Error run(llvm::ArrayRef<passes::PassInfo> Passes) {
    return passes::runPasses(F, Passes, Log,
                             {PrintAfterAll ? &llvm::errs() : nullptr, Check});
  }
  emit::Output emit() { return Target.Emit(F, {BlockSize}); }

  ir::Function &F;
  const emit::Backend &Target;
  passes::Report Log;
};

void writeJson(Compilation &ForCpu, Compilation *ForGpu,
               llvm::raw_ostream &OS) {
  const emit::Source Host = ForCpu.emit().Host;
  llvm::json::Object Answer{{"support", Host.Support},
                            {"code", Host.Code},
                            {"remarks", ForCpu.Log.remarks()},
                            {"gpu", nullptr}};
  if (ForGpu) {
    const emit::Output Generated = emit::Cuda.Emit(ForGpu->F, {BlockSize});
    Answer["gpu"] =
        llvm::json::Object{{"wrapper_support", Generated.Host.Support},
                           {"wrapper", Generated.Host.Code},
                           {"cuda_support", Generated.Device.Support},
                           {"cuda", Generated.Device.Code},
                           {"kernels", Generated.Kernels}};
  }
  if (OpenCl) {
    const emit::Source Kernels = ForGpu->emit().Device;
    (*Answer.getObject("gpu"))["opencl_support"] = Kernels.Support;
    (*Answer.getObject("gpu"))["opencl"] = Kernels.Code;
  }
  OS << llvm::json::Value(std::move(Answer)) << "\n";
}

void writeSummary(Compilation &ForCpu, Compilation *ForGpu,
                  llvm::raw_ostream &OS) {
  if (ForGpu)
    ForCpu.Log.addDeviceNotes(ForGpu->Log);
  if (Emit == Form::Json)
    return writeJson(ForCpu, ForGpu, OS);
  for (const ir::Remark &Line : ForCpu.Log.remarks())
    OS << "@" << ForCpu.F.Name << ":" << Line.Line << ": " << Line.Outcome
       << ": " << Line.Detail << (Line.Remedy.empty() ? "" : "; ")
       << Line.Remedy << "\n";
}

llvm::Error compile(ir::Function &F, llvm::ArrayRef<passes::PassInfo> Passes,
                    llvm::raw_ostream &OS) {
  if (llvm::Error Malformed = ir::verify(F))
    return Malformed;
  const bool Summarizes = Emit == Form::Report || Emit == Form::Json;
  const std::unique_ptr<ir::Function> Copy =
      (Gpu || OpenCl) && Summarizes ? ir::copyOf(F) : nullptr;
  Compilation Chosen(F, chosenBackend());
  std::optional<Compilation> ForCpu;
  // Listings of the two would be jumbled.
  std::future<llvm::Error> CpuFault = std::async(
      Copy && !PrintAfterAll ? std::launch::async : std::launch::deferred, [&] {
        return Copy ? ForCpu.emplace(*Copy, emit::Cpu).run(emit::Cpu.Pipeline())
                    : llvm::Error::success();
      });
  llvm::Error Own = Chosen.run(Passes);
  if (llvm::Error Fault = llvm::joinErrors(std::move(Own), CpuFault.get()))
    return Fault;

  if (Copy) {
    writeSummary(*ForCpu, &Chosen, OS);
  } else if (Summarizes) {
    writeSummary(Chosen, nullptr, OS);
  } else if (Emit == Form::IR) {
    ir::print(F, OS, Locations);
  } else {
    const emit::Output Generated = Chosen.emit();
    OS << Generated.Device.Code << Generated.Host.Code;
  }
  return llvm::Error::success();
}

llvm::Error run(llvm::raw_ostream &OS) {
  auto Passes = chosenPasses();
  if (!Passes)
    return Passes.takeError();
  const auto Input = llvm::MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!Input)
    return llvm::createFileError(InputPath, Input.getError());
  auto Functions = ir::parse((*Input)->getBuffer(), InputPath);
  if (!Functions)
    return Functions.takeError();

  for (const auto &F : *Functions)
    if (llvm::Error Fault = compile(*F, *Passes, OS))
      return Fault;
  return llvm::Error::success();
}

} // namespace

int main(int Argc, char **Argv) {
  const llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg("cuke-opt crashed. This is a fault in cuke.\n");
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "Runs cuke's passes on text IR\n");
  const llvm::ExitOnError Exit("cuke-opt: error: ");
  Exit(llvm::writeToOutput(OutputPath, run));
}
