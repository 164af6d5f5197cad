#ifndef CUKE_REWRITER_KERNELSCHEDULE_H
#define CUKE_REWRITER_KERNELSCHEDULE_H

#include "ir/Remark.h"
#include "plugin/Attributes.h"
#include "plugin/Kernel.h"
#include "rewriter/Report.h"
#include <set>

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace cuke::rewriter {

/// The schedule of one kernel. It hands each request to the regions that have
/// its loops, and gathers what they make of it.
class KernelSchedule {
public:
  KernelSchedule(const plugin::Kernel &K, clang::DiagnosticsEngine &Diags);

  /// False, after an error, if the attribute does not fit the kernel.
  bool handOut();
  /// From the schedule or from `cuke::block_size`, or else zero.
  unsigned blockSize() const;

  /// Takes from \p Lines what they say of the schedule, and reports refusals as
  /// errors. \p Instantiation may be empty.
  void gather(std::vector<ir::Remark> &Lines, llvm::StringRef Instantiation);
  void describe(KernelReport &Report, bool HasGpuCode) const;

private:
  llvm::Error handOut(const ir::Request &Asked) const;
  void complain(const std::string &Message) const;
  void explain(const ir::Refusal &Why, llvm::StringRef Instantiation);
  bool holdsEverywhere(const ir::Request &Chosen) const;

  /// What one region of one instantiation has, and what it did.
  struct Outcome {
    std::set<std::string> Loops;
    std::vector<std::string> Requests;
  };

  const plugin::Kernel &K;
  clang::DiagnosticsEngine &Diags;
  plugin::WrittenSchedule Written;
  std::vector<Outcome> Outcomes;
  std::set<std::string> Refused;
};

} // namespace cuke::rewriter

#endif
