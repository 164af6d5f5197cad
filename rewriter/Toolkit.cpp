#include "rewriter/Toolkit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include <cstdlib>
#include <optional>

using namespace llvm;

namespace cuke::rewriter {

static std::string resolved(StringRef Path) {
  SmallString<256> Real;
  return std::string(sys::fs::real_path(Path, Real) ? Path : Real.str());
}

/// Without the development files, the library has only its versioned name.
static std::optional<std::string> nvrtcIn(const std::string &Folder) {
  if (std::string Plain = Folder + "/libnvrtc.so"; sys::fs::exists(Plain))
    return Plain;
  std::optional<std::string> Newest;
  std::error_code Failure;
  for (sys::fs::directory_iterator File(Folder, Failure), End;
       !Failure && File != End; File.increment(Failure))
    if (sys::path::filename(File->path()).starts_with("libnvrtc.so.") &&
        File->path() > Newest)
      Newest = File->path();
  return Newest;
}

static std::optional<Toolkit> toolkitIn(StringRef Folder) {
  std::string Real = resolved(Folder);
  std::string Triple = sys::getProcessTriple();
  std::string ForDebian =
      ("/lib/" + StringRef(Triple).split('-').first + "-linux-gnu").str();
  // NVIDIA's layout, that of conda and pip, and Debian's.
  for (const char *Libraries : {"/lib64", "/lib", ForDebian.c_str()})
    if (std::optional<std::string> Library = nvrtcIn(Real + Libraries))
      return Toolkit{Real, *Library};
  return std::nullopt;
}

static Expected<Toolkit> toolkitNamedBy(StringRef Source, StringRef Folder) {
  if (std::optional<Toolkit> Found = toolkitIn(Folder))
    return *Found;
  return createStringError(Source + " names '" + Folder +
                           "', which has no libnvrtc.so in lib64 or lib");
}

Expected<Toolkit> findToolkit(StringRef Folder) {
  if (!Folder.empty())
    return toolkitNamedBy("cuda-path", Folder);
  for (const char *Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (StringRef Value = std::getenv(Variable); !Value.empty())
      return toolkitNamedBy(Variable, Value);

  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    if (std::optional<Toolkit> Found = toolkitIn(
            sys::path::parent_path(sys::path::parent_path(resolved(*Nvcc)))))
      return *Found;
  if (std::optional<Toolkit> Found = toolkitIn("/usr/local/cuda"))
    return *Found;
  return createStringError("there is none in CUDA_PATH, in CUDA_HOME, round an "
                           "nvcc on PATH or in /usr/local/cuda");
}

} // namespace cuke::rewriter
