#include "runtime/verify/Transcript.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace cuke::runtime::verify {

namespace {

/// The start of a report. Its excerpts follow.
struct alignas(Excerpt) Contents {
  size_t Count;

  static Contents &of(std::span<char> Report) {
    return *reinterpret_cast<Contents *>(Report.data());
  }
  Excerpt *excerpts() { return reinterpret_cast<Excerpt *>(this + 1); }
};

std::pair<Space, uintptr_t> placeOf(const Excerpt *Each) {
  return {Each->In, Each->Place.Low};
}

} // namespace

/// A call may have four at once.
Transcript::Transcript(const void *Floor)
    : Copy(Floor, Rehearsal::mostBytes() / 2) {}

Rehearsal::Outcome Transcript::start(double Seconds) {
  const Rehearsal::Outcome End = Copy.start(Seconds);
  if (End == Rehearsal::Finished) {
    Contents &All = Contents::of(Copy.report());
    for (const Excerpt &Each : std::span(All.excerpts(), All.Count))
      Sorted.push_back(&Each);
    std::ranges::sort(Sorted, {}, placeOf);
  }
  return End;
}

Excerpt &Scribe::append(Space In, Addresses Place, const char *Bytes) {
  Contents &All = Contents::of(Report);
  if (sizeof All + (All.Count + 1) * sizeof(Excerpt) > Report.size())
    Rehearsal::fail();
  Excerpt &New = All.excerpts()[All.Count++];
  New.In = In;
  New.Place = Place;
  std::memcpy(New.Bytes, Bytes, Place.size());
  return New;
}

void Scribe::addSheet(const Journal::Sheet &Sheet, const char *Bytes,
                      bool Marks) {
  const Addresses Place = Sheet.Place;
  Excerpt &New = append(InMemory, Place, Bytes);
  New.Within = Sheet.Within;
  if (!Marks)
    return;
  for (size_t Index = 0; Index < Place.size(); ++Index)
    if (Place.bytes()[Index] != Sheet.Original[Index])
      New.Marked.set(Index);
  for (const Addresses NoOutput :
       {Addresses::of(&errno, sizeof errno), Journal::schedulersBytes()})
    for (uintptr_t At = NoOutput.Low; At < NoOutput.High; ++At)
      if (Place.contains(At))
        New.Marked.reset(At - Place.Low);
}

void Scribe::addOverwritten() {
  for (const Journal::Sheet &Each : Rehearsal::journal().sheets())
    addSheet(Each, Each.Original, /*Marks=*/true);
}

void Scribe::addStored(bool Allocates) {
  const Journal &Changes = Rehearsal::journal();
  for (const Journal::Sheet &Each : Changes.sheets())
    addSheet(Each, Each.Place.bytes(),
             !Allocates && !Changes.stack().contains(Each.Place.Low));
}

void Scribe::add(Space In, uintptr_t Offset, std::span<const char> Bytes) {
  for (size_t Done = 0; Done < Bytes.size(); Done += Journal::SheetBytes) {
    const size_t End = std::min(Done + Journal::SheetBytes, Bytes.size());
    append(In, {Offset + Done, Offset + End}, &Bytes[Done]).Marked.set();
  }
}

const Excerpt *Transcript::find(Space In, uintptr_t At) const {
  const auto After =
      std::ranges::upper_bound(Sorted, std::pair(In, At), {}, placeOf);
  if (After == Sorted.begin())
    return nullptr;
  const Excerpt *Last = After[-1];
  return Last->In == In && Last->Place.contains(At) ? Last : nullptr;
}

} // namespace cuke::runtime::verify
