#ifndef CUKE_EMIT_OPENCL_WIDENMATH_H
#define CUKE_EMIT_OPENCL_WIDENMATH_H

#include "ir/IR.h"

namespace cuke::emit {

/// Gives the maps of \p Launch that call math functions a loop over vectors,
/// which only a CPU runs. Its compiler would call them element by element.
///
///   for i < n: y[i] = exp(x[i])   =>   m = for_gpu ? 0 : n / 16
///                                      for k < m: 16 at a time
///                                      for the rest: y[i] = exp(x[i])
///
/// Leaves a loop alone unless all its accesses go along their arrays, and
/// its functions are among the common ones.
void widenMath(ir::Function &F, ir::Op &Launch);

/// Whether \p Loop is shared along x, and does nothing but compute, load and
/// store, in no memory that a thread has to itself.
bool isPlainStream(ir::Op &Launch, const ir::Op &Loop);

} // namespace cuke::emit

#endif
