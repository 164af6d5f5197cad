#ifndef CUKE_EMIT_PLAINFUNCTION_H
#define CUKE_EMIT_PLAINFUNCTION_H

#include "emit/HostFunction.h"

namespace cuke::emit {

/// Writes a function as scalar C++ on one thread, with the signature that `Cpu`
/// gives it. A back end may override `write` or `openLoop`.
class PlainFunction : public HostFunction {
public:
  explicit PlainFunction(ir::Function &F);

  /// Empty if the function holds what only another back end can write: the
  /// user's tensors or threads, or operations that await the vectorizer.
  std::string definition();

protected:
  /// Counts a loop nest for CUKE_TRACE.
  void countLaunch() { line("++launched;"); }

private:
  ir::Function &Whole;
  std::set<std::string> Declarations;
  Expressions Own;
};

} // namespace cuke::emit

#endif
