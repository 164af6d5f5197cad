#ifndef CUKE_REWRITER_CUDAIMAGES_H
#define CUKE_REWRITER_CUDAIMAGES_H

#include "rewriter/Options.h"
#include <string>
#include <vector>

namespace cuke::rewriter {

/// A cubin, or PTX without its final NUL.
struct CudaImage {
  int Architecture = 0;
  bool IsPtx = false;
  std::vector<char> Bytes;
};

/// The option cuda-arch asks for what NVRTC does not have.
class UnknownArchitecture
    : public llvm::ErrorInfo<UnknownArchitecture, llvm::StringError> {
public:
  explicit UnknownArchitecture(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}

  static inline char ID;
};

/// Runs cuke-nvrtc on \p Source. An error's text is a reason and a remedy, fit
/// for users.
llvm::Expected<std::vector<CudaImage>> compileCuda(llvm::StringRef Source,
                                                   const Options &Opts);

} // namespace cuke::rewriter

#endif
