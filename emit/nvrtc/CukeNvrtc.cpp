/// cuke-nvrtc: compiles CUDA source into cubins and PTX, and writes them as
///
///   [{"architecture": 80, "is_ptx": false, "base64": "..."}, ...]
///
/// A process of its own keeps a crash or a long run of NVRTC apart from the
/// user's compile.
#include "emit/nvrtc/Nvrtc.h"
#include "emit/nvrtc/Status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace cuke::emit {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory NvrtcCategory("cuke-nvrtc options");
cl::opt<std::string> SourcePath(cl::Positional, cl::desc("FILE"), cl::Required,
                                cl::cat(NvrtcCategory));
cl::opt<std::string> ImagesPath("o", cl::desc("Where to write"), cl::init("-"),
                                cl::value_desc("FILE"), cl::cat(NvrtcCategory));
cl::opt<std::string> NvrtcPath("library", cl::desc("The path of libnvrtc.so"),
                               cl::Required, cl::cat(NvrtcCategory));
cl::list<unsigned> Architectures(
    "arch", cl::CommaSeparated, cl::cat(NvrtcCategory),
    cl::desc("Numbers such as 80: a cubin for each, and PTX for the lowest"));

/// Cubins spare the commonest cards a wait at start-up, and the driver compiles
/// the PTX for all others.
std::vector<ImageKind> defaultImages(llvm::ArrayRef<unsigned> Supported) {
  std::vector<ImageKind> Kinds;
  for (const unsigned Architecture : {80, 90})
    if (llvm::is_contained(Supported, Architecture))
      Kinds.push_back({Architecture, false});
  if (const auto *Oldest = llvm::lower_bound(Supported, 75U);
      Oldest != Supported.end())
    Kinds.push_back({*Oldest, true});
  return Kinds;
}

llvm::Expected<std::vector<ImageKind>> chosenImages(const Nvrtc &Compiler) {
  const std::vector<unsigned> Supported = Compiler.architectures();
  if (Architectures.empty())
    return defaultImages(Supported);

  std::vector<ImageKind> Kinds;
  for (const unsigned Architecture : Architectures) {
    if (!llvm::is_contained(Supported, Architecture))
      return llvm::createStringError(
          "NVRTC " + Compiler.version() + " cannot compile for sm_" +
          llvm::Twine(Architecture) + "; it knows sm_" +
          llvm::join(llvm::map_range(
                         Supported, [](unsigned A) { return llvm::utostr(A); }),
                     ", sm_"));
    Kinds.push_back({Architecture, false});
  }
  Kinds.push_back({*llvm::min_element(Architectures), true});
  return Kinds;
}

llvm::Expected<llvm::json::Array> compileAll(const Nvrtc &Compiler,
                                             const std::string &Source,
                                             llvm::ArrayRef<ImageKind> Kinds) {
  std::vector<std::string> Images(Kinds.size()), Logs(Kinds.size());
  llvm::parallelFor(0, Kinds.size(), [&](size_t I) {
    if (llvm::Error Failure =
            Compiler.compile(Source, Kinds[I]).moveInto(Images[I]))
      Logs[I] = toString(std::move(Failure));
  });

  llvm::json::Array Answer;
  for (auto [Kind, Image, Log] : llvm::zip_equal(Kinds, Images, Logs)) {
    if (!Log.empty())
      return llvm::createStringError(Log);
    Answer.push_back(llvm::json::Object{{"architecture", Kind.Architecture},
                                        {"is_ptx", Kind.IsPtx},
                                        {"base64", llvm::encodeBase64(Image)}});
  }
  return Answer;
}

llvm::ExitOnError orExitWith(NvrtcStatus Status) {
  return llvm::ExitOnError("", Status);
}

void compileFile() {
  const Nvrtc Compiler = orExitWith(NvrtcUnusable)(Nvrtc::open(NvrtcPath));
  const std::vector<ImageKind> Kinds =
      orExitWith(NvrtcLacksArchitecture)(chosenImages(Compiler));
  const llvm::ExitOnError OrFail = orExitWith(NvrtcFailed);
  const auto Source = llvm::MemoryBuffer::getFileOrSTDIN(SourcePath);
  if (!Source)
    OrFail(llvm::createFileError(SourcePath, Source.getError()));
  const llvm::json::Value Answer =
      OrFail(compileAll(Compiler, (*Source)->getBuffer().str(), Kinds));
  OrFail(llvm::writeToOutput(ImagesPath, [&](llvm::raw_ostream &OS) {
    OS << Answer << "\n";
    return llvm::Error::success();
  }));
}

} // namespace
} // namespace cuke::emit

int main(int Argc, char **Argv) {
  llvm::cl::HideUnrelatedOptions(cuke::emit::NvrtcCategory);
  llvm::cl::ParseCommandLineOptions(Argc, Argv, "Compiles CUDA with NVRTC\n");
  cuke::emit::compileFile();
}
