#include "rewriter/Optimizer.h"
#include "ir/Printer.h"
#include "ir/Verifier.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cuke::ir {
static bool fromJSON(const json::Value &Value, Remark &R, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  int Line = 0, Column = 0;
  bool Complete = Fields && Fields.map("file", R.File) &&
                  Fields.map("line", Line) && Fields.map("column", Column) &&
                  Fields.map("outcome", R.Outcome) &&
                  Fields.mapOptional("detail", R.Detail) &&
                  Fields.mapOptional("remedy", R.Remedy);
  R.Line = Line;
  R.Column = Column;
  return Complete;
}
} // namespace cuke::ir

namespace cuke::rewriter {

static bool fromJSON(const json::Value &Value, Optimized &O, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("support", O.Support) &&
         Fields.map("code", O.Code) && Fields.map("remarks", O.Remarks);
}

namespace {
/// A temporary file that lasts as long as the object.
class ScratchFile {
public:
  std::error_code create(StringRef Suffix, StringRef Contents = "") {
    int Descriptor = -1;
    if (std::error_code Failure =
            sys::fs::createTemporaryFile("cuke", Suffix, Descriptor, Path))
      return Failure;
    Remover.setFile(Path);
    raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
    OS << Contents;
    OS.close();
    std::error_code Failure = OS.error();
    OS.clear_error();
    return Failure;
  }
  StringRef path() const { return Path; }
  std::string read() const {
    auto Buffer = MemoryBuffer::getFile(Path);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }

private:
  SmallString<128> Path;
  FileRemover Remover;
};
} // namespace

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

/// Equal names mean equal code, so the linker may merge them across files.
static void nameByContents(ir::Function &F, StringRef KernelName) {
  F.Name.clear();
  copy_if(KernelName.ltrim("_0123456789"), std::back_inserter(F.Name),
          [](char C) { return isAlnum(C) || C == '_'; });
  if (F.Name.empty() || !isAlpha(F.Name.front()))
    F.Name.insert(0, "kernel");
  auto Hash = SHA256::hash(arrayRefFromStringRef(CUKE_VERSION + textOf(F)));
  F.Name += "_" + toHex(ArrayRef(Hash).take_front(8), /*LowerCase=*/true);
}

Expected<const Optimized &> Optimizer::optimize(ir::Function &F,
                                                StringRef KernelName) {
  nameByContents(F, KernelName);
  if (auto Known = ResultsByName.find(F.Name); Known != ResultsByName.end())
    return Known->second;

  std::string IR = textOf(F);
  if (Opts.DumpIR)
    errs() << "// IR as lifted\n" << IR;
  if (Error Fault = ir::verify(F))
    return internalError("its IR is not valid (" +
                         StringRef(toString(std::move(Fault))).trim() + ")");
  Expected<Optimized> Result = run(IR);
  if (!Result)
    return Result.takeError();
  if (Opts.DumpCode)
    errs() << Result->Code;
  return ResultsByName[F.Name] = std::move(*Result);
}

Expected<Optimized> Optimizer::run(StringRef IR) const {
  ScratchFile Input, Output, Log;
  for (std::error_code Failure :
       {Input.create("ir", IR), Output.create("json"), Log.create("log")})
    if (Failure)
      return createStringError("a temporary file cannot be written (" +
                               Failure.message() +
                               "); set TMPDIR to a folder with room");

  SmallVector<StringRef> Arguments = {Opts.Optimizer, Input.path(),
                                      "--emit=json", "-o", Output.path()};
  if (Opts.DumpIR)
    Arguments.push_back("--print-after-all");
  std::string Problem;
  bool NotStarted = false;
  int Status = sys::ExecuteAndWait(
      Opts.Optimizer, Arguments, std::nullopt, {"", Log.path(), Log.path()},
      Opts.TimeLimitSeconds, /*MemoryLimit=*/0, &Problem, &NotStarted);
  std::string Messages = Log.read();
  if (Opts.DumpIR)
    errs() << Messages;

  if (NotStarted || Status == -1)
    return createStringError("the optimizer '" + Opts.Optimizer +
                             "' cannot be run; install cuke again");
  if (StringRef(Problem).contains("timed out"))
    return createStringError("the optimizer passed its time limit of " +
                             Twine(Opts.TimeLimitSeconds) +
                             " s; raise it with the option time-limit=SECONDS, "
                             "or split the kernel");
  if (Status < 0)
    return internalError("the optimizer crashed (" + Problem + ")");
  if (Status > 0) {
    StringRef Cause = Opts.DumpIR ? "" : StringRef(Messages).split('\n').first;
    return internalError("the optimizer failed with status " + Twine(Status) +
                         (Cause.empty() ? "" : " (" + Cause.str() + ")"));
  }
  Expected<Optimized> Result = json::parse<Optimized>(Output.read());
  if (!Result)
    return internalError("the optimizer's answer cannot be read (" +
                         toString(Result.takeError()) + ")");
  return Result;
}

} // namespace cuke::rewriter
