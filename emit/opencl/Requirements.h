/// What a kernel asks of OpenCL, and of the device.
#ifndef CUKE_EMIT_OPENCL_REQUIREMENTS_H
#define CUKE_EMIT_OPENCL_REQUIREMENTS_H

#include "emit/gpu/Kernel.h"

namespace cuke::emit {

/// Why OpenCL C 1.2 cannot express the kernel, if it cannot.
std::optional<std::string> whyNotInOpenCl(const Kernel &Plan);

/// The optional features that it uses, as runtime/opencl/Device.cpp names them.
llvm::SmallVector<llvm::StringRef> featuresOf(const Kernel &Plan);

/// The address space of \p Base, the start of an access within a launch. None
/// if that is only known as it runs.
std::optional<llvm::StringRef> addressSpaceOf(ir::Value *Base);

} // namespace cuke::emit

#endif
