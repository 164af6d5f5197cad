#ifndef CUKE_REWRITER_OPTIMIZER_H
#define CUKE_REWRITER_OPTIMIZER_H

#include "ir/IR.h"
#include "ir/Remark.h"
#include "rewriter/Options.h"
#include <map>
#include <string>
#include <vector>

namespace cuke::rewriter {

/// What cuke-opt made of one function.
struct Optimized {
  /// Text that `Code` needs before it, the same for every function.
  std::string Support;
  /// Empty if nothing was gained.
  std::string Code;
  std::vector<ir::Remark> Remarks;
};

/// Runs cuke-opt in a process of its own, so that neither a crash nor a hang
/// can take the compiler with it.
class Optimizer {
public:
  explicit Optimizer(const Options &Opts) : Opts(Opts) {}

  /// Names \p F after \p KernelName and a hash of its contents, and optimizes
  /// it. An error's text is a reason and a remedy, fit for users.
  llvm::Expected<const Optimized &> optimize(ir::Function &F,
                                             llvm::StringRef KernelName);

private:
  llvm::Expected<Optimized> run(llvm::StringRef IR) const;

  const Options &Opts;
  std::map<std::string, Optimized> ResultsByName;
};

} // namespace cuke::rewriter

#endif
