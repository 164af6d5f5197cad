#include "emit/nvrtc/Nvrtc.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

namespace cuke::emit {

/// NVRTC opens this library by its bare name, which is found only if the
/// toolkit is on the loader's path or the library is open already.
static void openBuiltins(llvm::StringRef LibraryPath, llvm::StringRef Version) {
  llvm::SmallString<256> Path = llvm::sys::path::parent_path(LibraryPath);
  llvm::sys::path::append(Path, "libnvrtc-builtins.so." + Version);
  dlopen(Path.c_str(), RTLD_LAZY);
}

llvm::Expected<Nvrtc> Nvrtc::open(const std::string &LibraryPath) {
  void *Library = dlopen(LibraryPath.c_str(), RTLD_LAZY);
  if (!Library)
    return llvm::createStringError(llvm::Twine(dlerror()));

  const char *Missing = nullptr;
  const auto Find = [&]<class T>(T &Function, const char *Name) {
    Function = reinterpret_cast<T>(dlsym(Library, Name));
    if (!Function)
      Missing = Name;
  };
  Nvrtc N{};
  Find(N.GetErrorString, "nvrtcGetErrorString");
  Find(N.GetVersion, "nvrtcVersion");
  Find(N.GetNumSupportedArchs, "nvrtcGetNumSupportedArchs");
  Find(N.GetSupportedArchs, "nvrtcGetSupportedArchs");
  Find(N.CreateProgram, "nvrtcCreateProgram");
  Find(N.CompileProgram, "nvrtcCompileProgram");
  Find(N.DestroyProgram, "nvrtcDestroyProgram");
  Find(N.Log.GetSize, "nvrtcGetProgramLogSize");
  Find(N.Log.Get, "nvrtcGetProgramLog");
  Find(N.Ptx.GetSize, "nvrtcGetPTXSize");
  Find(N.Ptx.Get, "nvrtcGetPTX");
  Find(N.Cubin.GetSize, "nvrtcGetCUBINSize");
  Find(N.Cubin.Get, "nvrtcGetCUBIN");
  if (Missing)
    return llvm::createStringError("'" + LibraryPath + "' lacks " + Missing +
                                   ", which came with CUDA 11.2");
  N.GetVersion(&N.Major, &N.Minor);
  openBuiltins(LibraryPath, N.version());
  return N;
}

std::string Nvrtc::version() const {
  return std::to_string(Major) + "." + std::to_string(Minor);
}

std::vector<unsigned> Nvrtc::architectures() const {
  int Count = 0;
  GetNumSupportedArchs(&Count);
  std::vector<int> Supported(Count);
  GetSupportedArchs(Supported.data());
  return {Supported.begin(), Supported.end()};
}

std::string Nvrtc::Product::of(Program Compiled) const {
  size_t Size = 0;
  GetSize(Compiled, &Size);
  std::string Bytes(Size, '\0');
  return Get(Compiled, Bytes.data()) == 0 ? Bytes : "";
}

llvm::Expected<std::string> Nvrtc::compile(const std::string &Source,
                                           ImageKind Kind) const {
  const std::string Architecture =
      (Kind.IsPtx ? "--gpu-architecture=compute_" : "--gpu-architecture=sm_") +
      std::to_string(Kind.Architecture);
  std::vector<const char *> Flags = {Architecture.c_str(), "--std=c++17",
                                     "--disable-warnings", "--ftz=false",
                                     "--prec-div=true",    "--prec-sqrt=true",
                                     "--fmad=true"};
  // The cache is the driver's, and a compiler has no business starting that.
  if (std::pair(Major, Minor) >= std::pair(12, 9))
    Flags.push_back("--no-cache");

  Program Compiled = nullptr;
  if (const int Failure = CreateProgram(&Compiled, Source.c_str(), "kernels.cu",
                                        0, nullptr, nullptr))
    return llvm::createStringError(llvm::Twine(GetErrorString(Failure)));
  const auto Destroy =
      llvm::make_scope_exit([&] { DestroyProgram(&Compiled); });
  if (const int Failure = CompileProgram(Compiled, Flags.size(), Flags.data()))
    return llvm::createStringError(llvm::Twine(Log.of(Compiled).c_str()) +
                                   GetErrorString(Failure));

  std::string Image = (Kind.IsPtx ? Ptx : Cubin).of(Compiled);
  if (Image.empty())
    return llvm::createStringError("no code for " + Architecture);
  if (Kind.IsPtx)
    Image.pop_back();
  return Image;
}

} // namespace cuke::emit
