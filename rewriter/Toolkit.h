#ifndef CUKE_REWRITER_TOOLKIT_H
#define CUKE_REWRITER_TOOLKIT_H

#include "llvm/Support/Error.h"
#include <string>

namespace cuke::rewriter {

/// A CUDA toolkit. NVRTC is all that cuke needs of it.
struct Toolkit {
  /// With links resolved, so that another version has another name.
  std::string Folder;
  std::string NvrtcLibrary;
};

/// The toolkit in the first folder that is named: by \p Folder, CUDA_PATH or
/// CUDA_HOME. If none is, the one that holds the nvcc on PATH, or else
/// /usr/local/cuda. An error says where it is missing.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Folder);

} // namespace cuke::rewriter

#endif
