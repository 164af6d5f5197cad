#ifndef CUKE_RUNTIME_REHEARSAL_JOURNAL_H
#define CUKE_RUNTIME_REHEARSAL_JOURNAL_H

#include "runtime/rehearsal/Mapping.h"
#include <mutex>
#include <span>

namespace cuke::runtime {

/// Keeps, in a rehearsal, what memory held before it was stored to. It needs no
/// knowledge of the code: memory is read-only until a store faults, and then
/// its sheet is copied.
class Journal {
public:
  static constexpr size_t SheetBytes = 64 << 10;

  /// Writable mappings with no gap between. An array lies within one run.
  struct Run {
    uintptr_t Low;
    /// As a program's or library's variables do.
    bool StartsInFile;
  };

  /// What lies of one mapping between two multiples of `SheetBytes`.
  struct Sheet {
    Addresses Place;
    Run Within;
    const char *Original;
  };

  /// Covers all that is writable now, but for \p Stack below \p Floor and the
  /// mapping that holds the journal itself.
  Journal(Addresses Stack, uintptr_t Floor);

  /// What the operating system stores to whenever this thread moves.
  static Addresses schedulersBytes();
  Addresses stack() const { return Stack; }

  void open();
  /// Those that may have changed since.
  std::span<const Sheet> sheets() const { return {Sheets, SheetCount}; }
  /// Puts back what they held, on all threads. The C library's allocator would
  /// not survive that, so it must not have been used since `open`.
  void rewind();

private:
  struct Area {
    Addresses Place;
    Run Within;
    int Protection;
    bool IsShared;
    /// For each of its sheets.
    bool *IsKept;
  };

  void readAreas();
  /// False if the journal does not cover \p At.
  bool keep(uintptr_t At);
  void keepAll(Addresses Wanted);

  const Addresses Stack;
  const uintptr_t Floor;
  std::span<Area> Areas;
  Sheet *Sheets = nullptr;
  char *Originals = nullptr;
  const size_t MostSheets;
  size_t SheetCount = 0;
  std::mutex Lock;
};

} // namespace cuke::runtime

#endif
