#ifndef CUKE_IR_REMARK_H
#define CUKE_IR_REMARK_H

#include <string>
#include <vector>

namespace cuke::ir {

/// Why a request of a schedule cannot be followed.
struct Refusal {
  std::string Request, Reason, Remedy;
  /// The two ends of a dependence, if one is in the way.
  struct Note {
    std::string File;
    unsigned Line = 0, Column = 0;
    std::string Text;

    friend bool operator==(const Note &, const Note &) = default;
  };
  std::vector<Note> Notes;

  /// All of it in one sentence.
  std::string message() const;

  friend bool operator==(const Refusal &, const Refusal &) = default;
};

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
  /// What a schedule calls the loop. May be empty.
  std::string Name;
  /// Of the requests that start with this loop, those that describe what was
  /// done, whoever chose it, and those that could not be followed.
  std::vector<std::string> Schedule;
  std::vector<Refusal> Refusals;

  friend bool operator==(const Remark &, const Remark &) = default;
};

} // namespace cuke::ir

#endif
