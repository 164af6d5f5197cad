/// Puts a dispatch round each region, whose text stays once and in place:
///
///   void scale(float *x, int n) { __CUKE_ENTER(call, "scale");
///     { if (call.settings && region(call, &x, &n)) {} else { for (...) ... } }
///   }
#ifndef CUKE_REWRITER_SPLICER_H
#define CUKE_REWRITER_SPLICER_H

#include "plugin/Kernel.h"
#include "rewriter/Optimizer.h"
#include "rewriter/Rewrite.h"
#include "rewriter/Selector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::rewriter {

using OptimizedVariants =
    llvm::DenseMap<const plugin::Variant *, const Optimized *>;

/// A variant that has code which cannot be called.
struct Unspliced {
  const plugin::Variant *What;
  clang::SourceLocation Where;
  std::string Reason, Remedy;
};

class Splicer {
public:
  explicit Splicer(clang::ASTContext &Context) : Context(Context) {}

  /// Makes \p K trace its calls, and run those of its variants that have code
  /// in \p Results, which must outlive the splicer.
  std::vector<Unspliced> add(const plugin::Kernel &K,
                             const OptimizedVariants &Results);

  /// Of the functions whose wrappers are called so far.
  std::vector<const GpuCode *> gpuCode() const;

  /// If there are any such, \p DeviceModule must define `__cuke_module`.
  Rewrite finish(llvm::StringRef DeviceModule);

private:
  class KernelSplicer;

  void insert(clang::SourceLocation Where, std::string Text);
  void markClosures();

  clang::ASTContext &Context;
  Rewrite Result;
  llvm::SetVector<const Optimized *> Called;
  ClosureMarks Marks;
  /// What stands after the generated code, and at the end of the file.
  std::string Thunks, Epilogue;
  unsigned Regions = 0;
  bool AnyTuned = false;
};

} // namespace cuke::rewriter

#endif
