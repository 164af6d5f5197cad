#ifndef CUKE_REWRITER_RETURNS_H
#define CUKE_REWRITER_RETURNS_H

#include "plugin/Kernel.h"
#include <map>

namespace cuke::rewriter {

/// The places just past each `return` whose operand can follow `x +=` and mean
/// the same, and whether that names a variable which it would move from.
using WatchableReturns = std::map<clang::SourceLocation, bool>;

/// Those of \p R. None unless each instantiation of \p K has a variant there,
/// and so returns numbers or tensors, for which one more move changes nothing.
WatchableReturns findWatchableReturns(const plugin::Kernel &K,
                                      const plugin::Region &R);

} // namespace cuke::rewriter

#endif
