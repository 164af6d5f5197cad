#ifndef CUKE_REWRITER_OPTIONS_H
#define CUKE_REWRITER_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cuke::rewriter {

/// The options that the plugin and cuke-rewrite share; see docs/usage.md.
struct Options {
  /// The targets beside the CPU. `Cuda` is unset until `targets=` or `finish`
  /// decides.
  std::optional<bool> Cuda;
  bool Sim = false, OpenCl = false;
  /// Numbers such as 80; empty for the default.
  std::set<unsigned> CudaArchitectures;
  std::string CudaPath;
  /// Zero for the default.
  unsigned BlockSize = 0;
  bool PrintReport = false;
  std::string ReportFile;
  bool Checked = false;
  bool Tune = false;
  bool DumpIR = false;
  bool DumpCode = false;
  bool DumpCuda = false;
  std::string CudaFile;
  bool DumpOpenCl = false;
  /// The paths of the libraries that cuke-opt loads, and a digest of their
  /// contents, which `finish` sets.
  std::vector<std::string> Extensions;
  std::string ExtensionDigest;
  /// Each is `NAME` or `NAME@AFTER`, or a list of those.
  std::vector<std::string> AddedPasses;
  /// Empty for the CPU back end.
  std::string Backend;
  /// For one run of the optimizer or of NVRTC.
  unsigned TimeLimitSeconds = 30;
  /// The paths of cuke-opt, of cuke-nvrtc and of NVRTC itself.
  std::string Optimizer, CudaCompiler, NvrtcLibrary;

  /// The defaults, for the library or program at \p InstalledFile.
  static Options defaultsFor(llvm::StringRef InstalledFile);

  /// Takes `NAME` or `NAME=VALUE`.
  llvm::Error set(llvm::StringRef Option);

  /// Looks for the CUDA toolkit and the extensions, and checks the options
  /// against each other. Call it after the last `set`.
  llvm::Error finish();

  bool hasDeviceTarget() const { return Cuda == true || Sim || OpenCl; }
};

} // namespace cuke::rewriter

#endif
