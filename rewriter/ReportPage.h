#ifndef CUKE_REWRITER_REPORTPAGE_H
#define CUKE_REWRITER_REPORTPAGE_H

#include "rewriter/Report.h"

namespace cuke::rewriter {

/// The report as one page of HTML, which loads and runs nothing. It shows the
/// source of those files that can be read.
std::string reportPage(llvm::ArrayRef<KernelReport> Kernels);

} // namespace cuke::rewriter

#endif
