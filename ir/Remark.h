#ifndef CUKE_IR_REMARK_H
#define CUKE_IR_REMARK_H

#include <string>

namespace cuke::ir {

/// What became of one of the user's loops: a line of the report.
struct Remark {
  std::string File;
  unsigned Line = 0, Column = 0;
  /// Such as "threaded and vectorized", "sequential" or "left as written".
  std::string Outcome;
  /// What was recognised and checked, or why no more was done. May be empty.
  std::string Detail;
  /// What would help. May be empty.
  std::string Remedy;

  friend bool operator==(const Remark &, const Remark &) = default;
};

} // namespace cuke::ir

#endif
