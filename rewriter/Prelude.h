/// The generated functions of one file, with the support that they need.
#ifndef CUKE_REWRITER_PRELUDE_H
#define CUKE_REWRITER_PRELUDE_H

#include "rewriter/Optimizer.h"

namespace cuke::rewriter {

/// Of those of \p Functions that have a wrapper.
std::vector<const GpuCode *>
gpuCodeOf(llvm::ArrayRef<const Optimized *> Functions);

/// All that must precede the calls of \p Functions. \p MoreSupport follows
/// site.h. Where there is a wrapper, a `DeviceModule` must come later.
std::string preludeFor(llvm::ArrayRef<const Optimized *> Functions,
                       llvm::StringRef MoreSupport = "");

} // namespace cuke::rewriter

#endif
