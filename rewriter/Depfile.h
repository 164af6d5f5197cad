/// Dependency files, in Make's syntax.
#ifndef CUKE_REWRITER_DEPFILE_H
#define CUKE_REWRITER_DEPFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cuke::rewriter {

llvm::Error writeDepfile(llvm::StringRef Path, llvm::StringRef Target,
                         llvm::ArrayRef<std::string> Dependencies);

/// Puts \p Dependencies first in the first rule of the file at \p Path.
llvm::Error extendDepfile(llvm::StringRef Path,
                          llvm::ArrayRef<std::string> Dependencies);

} // namespace cuke::rewriter

#endif
