#ifndef CUKE_EMIT_NVRTC_NVRTC_H
#define CUKE_EMIT_NVRTC_NVRTC_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cuke::emit {

/// What to compile CUDA source into.
struct ImageKind {
  unsigned Architecture = 0; ///< 80 for sm_80.
  bool IsPtx = false;        ///< Otherwise a cubin.
};

/// NVIDIA's run-time compiler, opened with dlopen. Threads may share it.
class Nvrtc {
public:
  static llvm::Expected<Nvrtc> open(const std::string &LibraryPath);

  /// Such as "13.0".
  std::string version() const;
  /// In ascending order.
  std::vector<unsigned> architectures() const;

  /// PTX comes without its final NUL. An error holds NVRTC's log.
  llvm::Expected<std::string> compile(const std::string &Source,
                                      ImageKind Kind) const;

private:
  /// As nvrtc.h declares them, where a result of 0 means success.
  using Program = struct OpaqueProgram *;
  struct Product {
    int (*GetSize)(Program, size_t *);
    int (*Get)(Program, char *);

    std::string of(Program Compiled) const;
  };
  const char *(*GetErrorString)(int);
  int (*GetVersion)(int *, int *);
  int (*GetNumSupportedArchs)(int *);
  int (*GetSupportedArchs)(int *);
  int (*CreateProgram)(Program *, const char *, const char *, int,
                       const char *const *, const char *const *);
  int (*CompileProgram)(Program, int, const char *const *);
  int (*DestroyProgram)(Program *);
  Product Log, Ptx, Cubin;

  int Major = 0, Minor = 0;
};

} // namespace cuke::emit

#endif
