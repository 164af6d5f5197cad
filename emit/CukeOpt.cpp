/// cuke-opt: runs passes and back ends on text IR. The plugin runs it as a
/// process of its own, which keeps isl apart from the copy in Clang's library,
/// and a crash or a long run apart from the user's compile.
#include "emit/Backend.h"
#include "ir/Parser.h"
#include "ir/Printer.h"
#include "ir/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"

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
               clEnumValN(Form::Code, "code", "C++, without its support"),
               clEnumValN(Form::Report, "report", "A line for each loop"),
               clEnumValN(Form::Json, "json", "All that the plugin needs")));
cl::opt<bool> PrintAfterAll("print-after-all", cl::cat(Category),
                            cl::desc("Print the IR after each pass on stderr"));
cl::opt<bool> Locations("locations", cl::cat(Category),
                        cl::desc("Write the IR with its source locations"));
cl::opt<bool> Check("check", cl::cat(Category),
                    cl::desc("Test each pass against the interpreter"));

llvm::Expected<std::vector<passes::PassInfo>> chosenPasses() {
  if (PassNames.empty())
    return emit::Cpu.Pipeline().vec();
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

void writeJson(const emit::Output &Generated, const passes::Report &Log,
               llvm::raw_ostream &OS) {
  llvm::json::Array Remarks;
  for (const ir::Remark &Line : Log.remarks())
    Remarks.push_back(
        llvm::json::Object{{"file", llvm::json::fixUTF8(Line.File)},
                           {"line", Line.Line},
                           {"column", Line.Column},
                           {"outcome", Line.Outcome},
                           {"detail", llvm::json::fixUTF8(Line.Detail)},
                           {"remedy", llvm::json::fixUTF8(Line.Remedy)}});
  OS << llvm::json::Object{{"support", Generated.Support},
                           {"code", Generated.Code},
                           {"remarks", std::move(Remarks)}}
     << "\n";
}

void write(ir::Function &F, const passes::Report &Log, llvm::raw_ostream &OS) {
  switch (Emit.getValue()) {
  case Form::IR:
    return ir::print(F, OS, Locations);
  case Form::Code:
    OS << emit::Cpu.Emit(F).Code;
    return;
  case Form::Report:
    for (const ir::Remark &Line : Log.remarks())
      OS << "@" << F.Name << ":" << Line.Line << ": " << Line.Outcome << ": "
         << Line.Detail << (Line.Remedy.empty() ? "" : "; ") << Line.Remedy
         << "\n";
    return;
  case Form::Json:
    return writeJson(emit::Cpu.Emit(F), Log, OS);
  }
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

  for (const auto &F : *Functions) {
    if (llvm::Error Malformed = ir::verify(*F))
      return Malformed;
    passes::Report Log(*F);
    if (llvm::Error Fault = passes::runPasses(
            *F, *Passes, Log, {PrintAfterAll ? &llvm::errs() : nullptr, Check}))
      return Fault;
    write(*F, Log, OS);
  }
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
