/// Runs code on the program's real data without keeping its effects.
///
/// A rehearsal is a copy of the process. Nothing that it stores, prints or
/// throws reaches the program, whose other threads go on undisturbed. It has
/// the calling thread alone, and no device.
#ifndef CUKE_RUNTIME_REHEARSAL_REHEARSAL_H
#define CUKE_RUNTIME_REHEARSAL_REHEARSAL_H

#include "runtime/rehearsal/Mapping.h"
#include <span>

namespace cuke::runtime {

class Journal;

class Rehearsal {
public:
  enum Outcome { IsTheCopy, Finished, RanOutOfTime, Failed };

  /// The program's frames lie from \p Floor up, and the runtime's below.
  Rehearsal(const void *Floor, size_t ReportBytes);
  Rehearsal(const Rehearsal &) = delete;
  Rehearsal &operator=(const Rehearsal &) = delete;
  ~Rehearsal();

  /// Returns twice: first in the copy, and once that has ended, in the program.
  /// No \p Seconds means no limit.
  Outcome start(double Seconds = 0);

  /// Memory that the copy and the program share. It starts zeroed, and exists
  /// unless `start` fails.
  std::span<char> report() const;

  /// In the copy: a journal of the program's memory, yet to be opened.
  static Journal &journal();
  [[noreturn]] static void finish();
  [[noreturn]] static void fail();

  /// The most that a copy may store to, lest the program run out of memory.
  static size_t mostBytes();

private:
  const uintptr_t Floor;
  /// The copy's journal, which must not cover itself, and then the report.
  std::span<char> Shared;
};

/// In a rehearsal, \p Size bytes that no journal covers.
char *reserveOrFail(size_t Size);

} // namespace cuke::runtime

#endif
