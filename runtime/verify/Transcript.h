#ifndef CUKE_RUNTIME_VERIFY_TRANSCRIPT_H
#define CUKE_RUNTIME_VERIFY_TRANSCRIPT_H

#include "runtime/rehearsal/Journal.h"
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/verify/Outputs.h"
#include <bitset>
#include <vector>

namespace cuke::runtime::verify {

/// Bytes have an address in the program's memory, or else an offset: into the
/// region's results, or into the tensor at one row of its table of arrays.
enum Space : int { InMemory = -1, InResults = -2 };
/// Each result has a slot of this size.
inline constexpr size_t SlotBytes = 16;

struct Excerpt {
  Space In;
  Addresses Place;
  Journal::Run Within;
  /// The bytes that are known to be outputs.
  std::bitset<Journal::SheetBytes> Marked;
  char Bytes[Journal::SheetBytes];
};

/// Writes a transcript, in a rehearsal, and allocates nothing.
class Scribe {
public:
  explicit Scribe(std::span<char> Report) : Report(Report) {}

  /// Adds what the journal's sheets held, with the bytes that changed marked.
  void addOverwritten();
  /// Adds what they hold now. A byte that changed is marked unless it may be
  /// bookkeeping: on the stack, or if the code \p Allocates, anywhere.
  void addStored(bool Allocates);
  /// Adds \p Bytes, all marked.
  void add(Space In, uintptr_t Offset, std::span<const char> Bytes);

private:
  Excerpt &append(Space In, Addresses Place, const char *Bytes);
  void addSheet(const Journal::Sheet &Sheet, const char *Bytes, bool Marks);

  std::span<char> Report;
};

/// What one run of a region, in a rehearsal, has left behind.
class Transcript {
public:
  explicit Transcript(const void *Floor);

  /// As `Rehearsal::start`.
  Rehearsal::Outcome start(double Seconds);
  Scribe scribe() const { return Scribe(Copy.report()); }

  /// By space, and then by place.
  std::span<const Excerpt *const> excerpts() const { return Sorted; }
  const Excerpt *find(Space In, uintptr_t At) const;

private:
  Rehearsal Copy;
  std::vector<const Excerpt *> Sorted;
};

} // namespace cuke::runtime::verify

#endif
