#include "rewriter/Subprocess.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cuke::rewriter {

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

Expected<Subprocess::Ending> Subprocess::run(StringRef Input) const {
  ScratchFile InputFile, OutputFile, Log;
  for (std::error_code Failure : {InputFile.create("in", Input),
                                  OutputFile.create("out"), Log.create("log")})
    if (Failure)
      return createStringError("a temporary file cannot be written (" +
                               Failure.message() +
                               "); set TMPDIR to a folder with room");

  SmallVector<StringRef> Arguments = {Path, InputFile.path()};
  append_range(Arguments, Options);
  Arguments.append({"-o", OutputFile.path()});
  std::string Problem;
  bool NotStarted = false;
  int Status = sys::ExecuteAndWait(
      Path, Arguments, std::nullopt, {"", Log.path(), Log.path()},
      TimeLimitSeconds, MemoryLimitMegabytes, &Problem, &NotStarted);
  std::string Messages = Log.read();
  if (Echo)
    errs() << Messages;

  if (NotStarted || Status == -1)
    return createStringError(Role + " '" + Path +
                             "' cannot be run; install cuke again");
  if (StringRef(Problem).contains("timed out"))
    return createStringError(Role + " passed its time limit of " +
                             Twine(TimeLimitSeconds) +
                             " s; raise it with the option time-limit=SECONDS");
  if (Status < 0 && MemoryLimitMegabytes &&
      (StringRef(Messages).contains("out of memory") ||
       StringRef(Messages).contains("bad_alloc")))
    return createStringError(Role + " passed its memory limit of " +
                             Twine(MemoryLimitMegabytes) +
                             " MB; split the kernel into smaller ones");
  std::string FirstLine = Echo ? "" : Messages.substr(0, Messages.find('\n'));
  return Ending{Status, OutputFile.read(), Status < 0 ? Problem : FirstLine,
                Messages};
}

} // namespace cuke::rewriter
