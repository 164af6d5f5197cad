#ifndef CUKE_REWRITER_REPORT_H
#define CUKE_REWRITER_REPORT_H

#include "ir/Remark.h"
#include "rewriter/Optimizer.h"
#include <optional>
#include <string>
#include <vector>

namespace cuke::rewriter {

/// What became of the loops of one kernel.
class KernelReport {
public:
  std::string Name, File;
  unsigned Line = 0, Column = 0, LastLine = 0;
  /// False for a template that the file never uses.
  bool Instantiated = true;
  /// What was done, as the argument of `cuke::schedule`. None if no loop was
  /// optimized.
  std::optional<std::string> Schedule;
  /// What the user should know about it. May be empty.
  std::string ScheduleDetail;

  /// Notes that \p R holds in \p Instantiation, which may be empty.
  void add(const ir::Remark &R, llvm::StringRef Instantiation = "");

  /// The remarks in source order, those in the kernel's file first. Where
  /// instantiations differ about a loop, the details name them.
  std::vector<ir::Remark> loops() const;

  /// Notes the code that a run of loops has become.
  void addCode(const Optimized &Result, llvm::StringRef Instantiation = "");

  /// A title and a text for each piece of generated code.
  std::vector<std::pair<std::string, llvm::StringRef>> listings() const;

private:
  struct Entry {
    ir::Remark What;
    std::vector<std::string> Instantiations;
  };
  std::vector<Entry> Entries;
  /// They must outlive the report.
  std::vector<std::pair<const Optimized *, std::string>> Code;
};

/// Prints or writes the report, as \p Opts ask.
llvm::Error emitReport(llvm::ArrayRef<KernelReport> Kernels,
                       const Options &Opts);

} // namespace cuke::rewriter

#endif
