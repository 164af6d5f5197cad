#ifndef CUKE_EMIT_OPENCL_OPENCLKERNEL_H
#define CUKE_EMIT_OPENCL_OPENCLKERNEL_H

#include "emit/gpu/Kernel.h"

namespace cuke::emit {

/// The `kernel` functions for \p Plan, as runtime/opencl/Program.h lists them.
/// All threads of a block must reach its barriers and warp operations together.
std::string writeOpenClKernels(const Kernel &Plan);

} // namespace cuke::emit

#endif
