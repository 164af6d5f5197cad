#include "rewriter/Options.h"
#include "ir/Schedule.h"
#include "rewriter/Optimizer.h"
#include "rewriter/Toolkit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cuke::rewriter {

static Error setTargets(Options &Opts, StringRef List) {
  Opts.Cuda = Opts.Sim = Opts.OpenCl = false;
  for (StringRef Target : split(List, ',')) {
    if (Target == "cuda")
      Opts.Cuda = true;
    else if (Target == "sim")
      Opts.Sim = true;
    else if (Target == "opencl")
      Opts.OpenCl = true;
    else if (Target != "cpu")
      return createStringError("unknown target '" + Target +
                               "'; the targets are cpu, cuda, sim and opencl");
  }
  return Error::success();
}

static Error setArchitectures(Options &Opts, StringRef List) {
  Opts.CudaArchitectures.clear();
  SmallVector<StringRef> Names;
  List.split(Names, ',');
  for (StringRef Name : Names) {
    unsigned Number = 0;
    if (Name.substr(Name.starts_with("sm_") ? 3 : 0).getAsInteger(10, Number))
      return createStringError(
          "cuda-arch needs architectures such as sm_80 or 80, not '" + Name +
          "'");
    Opts.CudaArchitectures.insert(Number);
  }
  return Error::success();
}

static Error setBlockSize(Options &Opts, StringRef Value) {
  if (Value.getAsInteger(10, Opts.BlockSize) ||
      !ir::isValidBlockSize(Opts.BlockSize))
    return createStringError(
        "block-size needs a multiple of 32 from 32 to 1024, not '" + Value +
        "'");
  return Error::success();
}

static Error checkReportFile(StringRef Path) {
  if (Path.ends_with(".json") || Path.ends_with(".html"))
    return Error::success();
  return createStringError("the report's file '" + Path +
                           "' must end in .json or .html");
}

static Expected<std::string> digestOf(ArrayRef<std::string> Paths) {
  std::string Digest;
  for (const std::string &Path : Paths) {
    const auto File = MemoryBuffer::getFile(Path);
    if (!File)
      return createFileError(Path, File.getError());
    Digest += toHex(SHA256::hash(arrayRefFromStringRef((*File)->getBuffer())));
  }
  return Digest;
}

Options Options::defaultsFor(StringRef InstalledFile) {
  SmallString<256> Path;
  if (sys::fs::real_path(InstalledFile, Path))
    Path = InstalledFile;
  sys::path::remove_filename(Path);
  sys::path::remove_filename(Path);
  sys::path::append(Path, "bin");
  return {.Optimizer = (Path + "/cuke-opt").str(),
          .CudaCompiler = (Path + "/cuke-nvrtc").str()};
}

Error Options::set(StringRef Option) {
  auto [Name, Value] = Option.split('=');
  if (Name == "targets")
    return setTargets(*this, Value);
  if (Name == "cuda-arch")
    return setArchitectures(*this, Value);
  if (Name == "block-size")
    return setBlockSize(*this, Value);
  if (Option == "report") {
    PrintReport = true;
  } else if (Name == "report") {
    ReportFile = Value;
    return checkReportFile(Value);
  } else if (Option == "checked") {
    Checked = true;
  } else if (Option == "tune") {
    Tune = true;
  } else if (Option == "dump-ir") {
    DumpIR = true;
  } else if (Option == "dump-code") {
    DumpCode = true;
  } else if (Option == "dump-cuda") {
    DumpCuda = true;
  } else if (Name == "dump-cuda") {
    if (!Value.ends_with(".cu"))
      return createStringError("dump-cuda's file '" + Value +
                               "' must end in .cu");
    CudaFile = Value;
  } else if (Option == "dump-opencl") {
    DumpOpenCl = true;
  } else if (Name == "cuda-path" && !Value.empty()) {
    CudaPath = Value;
  } else if (Name == "time-limit") {
    if (Value.getAsInteger(10, TimeLimitSeconds) || TimeLimitSeconds == 0)
      return createStringError(
          "time-limit needs a positive whole number of seconds, not '" + Value +
          "'");
  } else if (Name == "load" && !Value.empty()) {
    if (!is_contained(Extensions, Value))
      Extensions.emplace_back(Value);
  } else if (Name == "add-pass" && !Value.empty()) {
    AddedPasses.emplace_back(Value);
  } else if (Name == "backend" && !Value.empty()) {
    Backend = Value;
  } else if (Name == "optimizer" && !Value.empty()) {
    Optimizer = Value;
  } else {
    return createStringError(
        "unknown option '" + Option +
        "'; the options are targets=LIST, report, report=FILE.json, "
        "report=FILE.html, "
        "cuda-arch=LIST, cuda-path=DIR, block-size=N, checked, tune, dump-ir, "
        "dump-code, dump-cuda, dump-cuda=FILE.cu, dump-opencl, "
        "load=FILE, add-pass=LIST, backend=NAME, time-limit=SECONDS and "
        "optimizer=PATH");
  }
  return Error::success();
}

Error Options::finish() {
  if (Cuda != false) {
    Expected<Toolkit> Found = findToolkit(CudaPath);
    if (Found)
      NvrtcLibrary = Found->NvrtcLibrary;
    else if (Cuda == true || !CudaPath.empty())
      return createStringError(
          "the target 'cuda' needs the CUDA toolkit, but " +
          toString(Found.takeError()) +
          "; name the toolkit with cuda-path=DIR, or "
          "leave cuda out of targets=LIST");
    else
      consumeError(Found.takeError());
    Cuda = !NvrtcLibrary.empty();
  }
  if ((DumpCuda || !CudaFile.empty()) && Cuda != true && !Sim)
    return createStringError("dump-cuda needs the target cuda or sim; "
                             "targets=sim needs no CUDA toolkit");
  if (DumpOpenCl && !OpenCl)
    return createStringError("dump-opencl needs targets=opencl");
  if (Error Unfit = checkExtensions(*this))
    return Unfit;
  return digestOf(Extensions).moveInto(ExtensionDigest);
}

} // namespace cuke::rewriter
