#ifndef CUKE_REWRITER_DEVICEMODULE_H
#define CUKE_REWRITER_DEVICEMODULE_H

#include "rewriter/CudaImages.h"
#include "rewriter/Optimizer.h"

namespace cuke::rewriter {

/// The device code of one translation unit: one CUDA source, and the C++ that
/// gives its compiled forms to the runtime as `__cuke_module`.
class DeviceModule {
public:
  explicit DeviceModule(llvm::ArrayRef<const GpuCode *> Functions);

  /// Whether there is a wrapper to pass it to.
  bool isNeeded() const { return Needed; }
  bool hasKernels() const { return !Kernels.empty(); }
  const std::string &source() const { return Source; }

  /// Prints or writes the source, as \p Opts ask.
  llvm::Error dump(const Options &Opts) const;

  /// Gives the module each target of \p Opts, even if there is no kernel. After
  /// an error it lacks only CUDA.
  llvm::Error addTargets(const Options &Opts);

  /// Needs device_abi.h before it.
  std::string text() const;

private:
  void addCuda(llvm::ArrayRef<CudaImage> Images);
  /// \p SourceFile, unless empty, is where a debugger finds the source.
  void addSim(llvm::StringRef SourceFile);
  void addOpenCl();

  bool Needed;
  std::string Source, OpenClSource;
  std::vector<std::string> Kernels;
  std::string ImageText, ImageTable, SimText;
  bool HasImages = false;
};

} // namespace cuke::rewriter

#endif
