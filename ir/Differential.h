#ifndef CUKE_IR_DIFFERENTIAL_H
#define CUKE_IR_DIFFERENTIAL_H

#include "ir/IR.h"
#include "llvm/Support/Error.h"

namespace cuke::ir {

/// Tests a transformation: interprets both functions, which must be verified,
/// on the same awkward inputs, and describes the first difference.
///
/// Sizes are negative, empty, tiny and ragged; pointers lie apart, coincide and
/// overlap, where their facts and types allow. \p Before runs in order; \p
/// After runs reordered, once for each body of `parallel`. It must give the
/// same results and memory (floats nearly the same, unless strict), and touch
/// nothing beyond what \p Before reached. It may abandon if memory is
/// unchanged.
///
/// Skips inputs on which \p Before does not finish or \p After meets a false
/// `assume`, and is an error if that leaves none.
llvm::Error compareRuns(const Function &Before, const Function &After);

} // namespace cuke::ir

#endif
