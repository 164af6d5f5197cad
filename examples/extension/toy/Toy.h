#ifndef TOY_H
#define TOY_H

#include "emit/Backend.h"

namespace toy {

/// Multiplies where the user divides by a power of two.
///
///   x / 4.0f   =>   x * 0.25f
///
/// Both round one real number, so this also serves strict kernels.
void multiplyByReciprocals(cuke::ir::Function &F, cuke::passes::Report &Log);

/// Writes scalar C++, and leaves independent loops to the compiler's OpenMP.
extern const cuke::emit::Backend OpenMP;

} // namespace toy

#endif
