#ifndef CUKE_REWRITER_OPTIMIZER_H
#define CUKE_REWRITER_OPTIMIZER_H

#include "ir/IR.h"
#include "ir/Remark.h"
#include "rewriter/Options.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuke::rewriter {

/// Everything but its IR that decides a function's code.
struct CodeChoices {
  bool Gpu = false;
  /// Zero leaves it to cuke-opt.
  unsigned BlockSize = 0;
  bool OpenCl = false;
  /// Whether CPU code takes the line numbers of the user's.
  bool SourceLines = false;
};

struct GpuCode {
  /// Texts that `Wrapper` and `Cuda` need before them, the same for every
  /// function.
  std::string WrapperSupport, CudaSupport;
  /// The host's side, `NAME_device`. Empty if a device could make no
  /// difference.
  std::string Wrapper;
  std::string Cuda;
  /// The same kernels in OpenCL C, if they were asked for.
  std::string OpenClSupport, OpenCl;
  /// The names of the kernels in `Cuda`.
  std::vector<std::string> Kernels;
};

/// What cuke-opt made of one function.
struct Optimized {
  /// Text that `Code` needs before it, the same for every function.
  std::string Support;
  /// Empty if nothing was gained.
  std::string Code;
  std::vector<ir::Remark> Remarks;
  std::optional<GpuCode> Gpu;

  bool hasWrapper() const { return Gpu && !Gpu->Wrapper.empty(); }
};

/// Fails unless cuke-opt can load the extensions of \p Opts, and knows the
/// passes and the back end that they name.
llvm::Error checkExtensions(const Options &Opts);

/// Runs cuke-opt, once for each distinct function.
class Optimizer {
public:
  explicit Optimizer(const Options &Opts) : Opts(Opts) {}

  /// Names \p F after \p KernelName and a hash of its contents, and optimizes
  /// it. An error's text is a reason and a remedy, fit for users.
  llvm::Expected<const Optimized &>
  optimize(ir::Function &F, llvm::StringRef KernelName, CodeChoices Choices);

private:
  llvm::Expected<Optimized> run(llvm::StringRef IR, CodeChoices Choices) const;

  const Options &Opts;
  std::map<std::string, Optimized> ResultsByName;
};

} // namespace cuke::rewriter

#endif
