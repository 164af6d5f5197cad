#ifndef CUKE_EMIT_BACKEND_H
#define CUKE_EMIT_BACKEND_H

#include "passes/Pipeline.h"

namespace cuke::emit {

struct Source {
  /// What `Code` needs before it. The same for every function.
  std::string Support;
  /// Empty if it would gain nothing over the user's own code.
  std::string Code;
};

/// The text for one function of the IR.
struct Output {
  Source Host, Device;
  /// The names of the kernels in `Device`.
  std::vector<std::string> Kernels;
};

struct EmitOptions {
  /// The most threads that a block may have.
  unsigned BlockSize = 256;
  /// Whether `#line` gives each statement of CPU code its place in the user's
  /// source, for debuggers, profilers and sanitizers.
  bool SourceLines = false;
};

/// A kind of device: the passes that prepare IR for it, and how it is emitted.
struct Backend {
  llvm::StringLiteral Name;
  llvm::ArrayRef<passes::PassInfo> (*Pipeline)();
  Output (*Emit)(ir::Function &, const EmitOptions &);
};

/// Emits, for the function `f`,
///
///   bool __cuke::f(unsigned width, u64 &launches, parameters..., results &...)
///
/// which gives false, having changed nothing, if the user's code is to run.
extern const Backend Cpu;

/// Emits the same function as it stands, in scalar C++. Like any back end that
/// takes the place of `Cpu`, it may use the support of `Cpu`, and leaves to
/// `Cpu` a function for which it gives no code.
extern const Backend Plain;

/// Emits CUDA kernels, and their launch wrapper
///
///   cuke_rt_outcome __cuke::f_device(cuke_rt_call &, parameters...,
///                                    results &...)
///
/// which must follow the support of `Cpu` and <cuke/device_abi.h>.
extern const Backend Cuda;

/// Emits the same kernels in OpenCL C 1.2, and the same wrapper. It leaves the
/// function fit for no other back end.
extern const Backend OpenCl;

} // namespace cuke::emit

#endif
