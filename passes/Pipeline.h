#ifndef CUKE_PASSES_PIPELINE_H
#define CUKE_PASSES_PIPELINE_H

#include "passes/Report.h"
#include "llvm/Support/Error.h"

namespace cuke::passes {

struct PassInfo {
  llvm::StringLiteral Name;
  void (*Run)(ir::Function &, Report &);
};

/// The passes that take lifted IR to what the CPU back end emits, in order.
llvm::ArrayRef<PassInfo> cpuPipeline();
/// The same for a GPU: kernels, and the host code that launches them.
llvm::ArrayRef<PassInfo> gpuPipeline();
/// The start of the CPU's, up to raised loops with their guards: all that comes
/// before threads and vectors.
llvm::ArrayRef<PassInfo> loopPipeline();

struct PipelineOptions {
  /// Where to print the IR after each pass, if anywhere.
  llvm::raw_ostream *Dump = nullptr;
  /// Interprets the IR before and after each pass, and compares the runs.
  bool Check = false;
};

/// Verifies \p F after each of \p Passes.
llvm::Error runPasses(ir::Function &F, llvm::ArrayRef<PassInfo> Passes,
                      Report &Log, const PipelineOptions &Options);

} // namespace cuke::passes

#endif
