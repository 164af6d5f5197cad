#ifndef CUKE_EMIT_BACKEND_H
#define CUKE_EMIT_BACKEND_H

#include "passes/Pipeline.h"

namespace cuke::emit {

/// C++ for one function of the IR.
struct Output {
  /// What `Code` needs before it. The same for every function.
  std::string Support;
  /// Empty if the function would be no faster than the user's own code.
  std::string Code;
};

/// A kind of device: the passes that prepare IR for it, and how it is emitted.
struct Backend {
  llvm::StringLiteral Name;
  llvm::ArrayRef<passes::PassInfo> (*Pipeline)();
  Output (*Emit)(ir::Function &);
};

/// Emits, for the function `f`,
///
///   bool __cuke::f(unsigned width, u64 &launches, parameters..., results &...)
///
/// which gives false, having changed nothing, if the user's code is to run.
extern const Backend Cpu;

} // namespace cuke::emit

#endif
