#include "rewriter/Optimizer.h"
#include "ir/Printer.h"
#include "ir/RemarkJson.h"
#include "ir/Verifier.h"
#include "rewriter/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cuke::rewriter {

static bool fromJSON(const json::Value &Value, GpuCode &G, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("wrapper_support", G.WrapperSupport) &&
         Fields.map("wrapper", G.Wrapper) &&
         Fields.map("cuda_support", G.CudaSupport) &&
         Fields.mapOptional("opencl_support", G.OpenClSupport) &&
         Fields.mapOptional("opencl", G.OpenCl) && Fields.map("cuda", G.Cuda) &&
         Fields.map("kernels", G.Kernels);
}

static bool fromJSON(const json::Value &Value, Optimized &O, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("support", O.Support) &&
         Fields.map("code", O.Code) && Fields.map("remarks", O.Remarks) &&
         Fields.map("gpu", O.Gpu);
}

static Error internalError(const Twine &What) {
  return createStringError(What + "; this is a fault in cuke, please report it "
                                  "with the output of the option dump-ir");
}

static std::string textOf(const ir::Function &F) {
  std::string Text;
  raw_string_ostream OS(Text);
  ir::print(F, OS);
  return Text;
}

/// What cuke-opt is told besides the IR and the paths of extensions.
static std::vector<std::string> optionsFor(CodeChoices Choices,
                                           const Options &Opts) {
  std::vector<std::string> Flags;
  if (Choices.Gpu)
    Flags.emplace_back(Choices.OpenCl ? "--opencl" : "--gpu");
  if (Choices.Gpu && Choices.BlockSize)
    Flags.push_back("--block-size=" + utostr(Choices.BlockSize));
  if (Choices.SourceLines)
    Flags.emplace_back("--source-lines");
  for (const std::string &Pass : Opts.AddedPasses)
    Flags.push_back("--add-pass=" + Pass);
  if (!Opts.Backend.empty())
    Flags.push_back("--backend=" + Opts.Backend);
  return Flags;
}

static Subprocess optimizerFor(CodeChoices Choices, const Options &Opts) {
  Subprocess Program{"the optimizer", Opts.Optimizer, Opts.TimeLimitSeconds,
                     optionsFor(Choices, Opts)};
  // AddressSanitizer sets terabytes aside.
  Program.MemoryLimitMegabytes = LLVM_ADDRESS_SANITIZER_BUILD ? 0 : 1500;
  Program.Options.insert(Program.Options.begin(), "--emit=json");
  for (const std::string &Path : Opts.Extensions)
    Program.Options.push_back("--load=" + Path);
  return Program;
}

/// What follows the last \p Start in \p Messages, on its line.
static StringRef textAfter(StringRef Start, StringRef Messages) {
  return Messages.rsplit(Start).second.take_until(
      [](char C) { return C == '\n' || C == '\0'; });
}

static StringRef errorIn(const Subprocess::Ending &End) {
  return textAfter("cuke-opt: error: ", End.Messages);
}

/// Says how a run that failed came to its \p End.
static std::string describe(const Subprocess::Ending &End) {
  if (End.Status > 0 && !errorIn(End).empty())
    return ("the optimizer failed (" + errorIn(End) + ")").str();
  std::string Text = End.Status < 0 ? "the optimizer crashed"
                                    : "the optimizer failed with status " +
                                          std::to_string(End.Status);
  if (StringRef Place = textAfter("cuke is in ", End.Messages); !Place.empty())
    Text += " in " + Place.str();
  return End.Cause.empty() ? Text : Text + " (" + End.Cause + ")";
}

Error checkExtensions(const Options &Opts) {
  if (Opts.Extensions.empty() && optionsFor({}, Opts).empty())
    return Error::success();
  Expected<Subprocess::Ending> End = optimizerFor({}, Opts).run("");
  if (!End || End->Status == 0)
    return End.takeError();
  return createStringError(errorIn(*End).empty() ? describe(*End)
                                                 : errorIn(*End).str());
}

/// Equal names mean equal code, so the linker may merge them across files.
static void nameByContents(ir::Function &F, StringRef KernelName,
                           CodeChoices Choices, const Options &Opts) {
  F.Name.clear();
  copy_if(KernelName.ltrim("_0123456789"), std::back_inserter(F.Name),
          [](char C) { return isAlnum(C) || C == '_'; });
  if (F.Name.empty() || !isAlpha(F.Name.front()))
    F.Name.insert(0, "kernel");
  auto Hash = SHA256::hash(arrayRefFromStringRef(
      CUKE_VERSION + join(optionsFor(Choices, Opts), " ") +
      Opts.ExtensionDigest + textOf(F)));
  F.Name += "_" + toHex(ArrayRef(Hash).take_front(8), /*LowerCase=*/true);
}

Expected<const Optimized &> Optimizer::optimize(ir::Function &F,
                                                StringRef KernelName,
                                                CodeChoices Choices) {
  nameByContents(F, KernelName, Choices, Opts);
  if (auto Known = ResultsByName.find(F.Name); Known != ResultsByName.end())
    return Known->second;

  std::string IR = textOf(F);
  if (Opts.DumpIR)
    errs() << "// IR as lifted\n" << IR;
  if (Error Fault = ir::verify(F))
    return internalError("its IR is not valid (" +
                         StringRef(toString(std::move(Fault))).trim() + ")");
  Expected<Optimized> Result = run(IR, Choices);
  if (!Result)
    return Result.takeError();
  if (Opts.DumpCode)
    errs() << Result->Code << (Result->Gpu ? Result->Gpu->Wrapper : "");
  return ResultsByName[F.Name] = std::move(*Result);
}

Expected<Optimized> Optimizer::run(StringRef IR, CodeChoices Choices) const {
  Subprocess Program = optimizerFor(Choices, Opts);
  Program.Echo = Opts.DumpIR;
  if (Opts.DumpIR)
    Program.Options.emplace_back("--print-after-all");
  Expected<Subprocess::Ending> End = Program.run(IR);
  if (!End)
    return End.takeError();
  if (End->Status != 0 && Opts.Extensions.empty())
    return internalError(describe(*End));
  if (End->Status != 0)
    return createStringError(describe(*End) + "; this is a fault in '" +
                             join(Opts.Extensions, "' or '") +
                             "', unless it also happens without load=FILE");
  Expected<Optimized> Result = json::parse<Optimized>(End->Output);
  if (!Result)
    return internalError("the optimizer's answer cannot be read (" +
                         toString(Result.takeError()) + ")");
  return Result;
}

} // namespace cuke::rewriter
