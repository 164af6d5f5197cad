#include "runtime/rehearsal/Journal.h"

#include "runtime/rehearsal/Rehearsal.h"
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <cuke/abi.h>
#include <fcntl.h>
#include <string>
#include <sys/rseq.h>
#include <unistd.h>

namespace cuke::runtime {
namespace {

template <typename T> T *reserveArray(size_t Count) {
  return reinterpret_cast<T *>(reserveOrFail(Count * sizeof(T)));
}

/// Without stdio, whose locks a thread that was not copied may hold.
std::string readMemoryMap() {
  const int File = ::open("/proc/self/maps", O_RDONLY);
  std::string Text;
  char Piece[4096];
  ssize_t Length = 0;
  while ((Length = read(File, Piece, sizeof Piece)) > 0)
    Text.append(Piece, Length);
  if (Length < 0)
    Rehearsal::fail();
  close(File);
  return Text;
}

} // namespace

Journal::Journal(Addresses Stack, uintptr_t Floor)
    : Stack(Stack), Floor(Floor),
      MostSheets(Rehearsal::mostBytes() / SheetBytes) {
  readAreas();
  Sheets = reserveArray<Sheet>(MostSheets);
  Originals = reserveOrFail(MostSheets * SheetBytes);
}

Addresses Journal::schedulersBytes() {
  return Addresses::of(static_cast<char *>(__builtin_thread_pointer()) +
                           __rseq_offset,
                       sizeof(rseq));
}

void Journal::readAreas() {
  // It is never freed: that could unmap memory that it lists.
  std::string &Map = *new std::string(readMemoryMap());
  const size_t Lines = std::ranges::count(Map, '\n');
  std::ranges::replace(Map, '\n', '\0');
  Area *const All = reserveArray<Area>(Lines + 1);
  size_t Count = 0;
  for (const char *Line = Map.c_str(); *Line; Line += std::strlen(Line) + 1) {
    Addresses Place;
    char Rights[4];
    unsigned long Inode = 0;
    if (std::sscanf(Line, "%lx-%lx %4c %*s %*s %lu", &Place.Low, &Place.High,
                    Rights, &Inode) != 4)
      Rehearsal::fail();
    if (Rights[1] != 'w' || Place.contains(reinterpret_cast<uintptr_t>(this)))
      continue;
    const auto Add = [&](Addresses Part) {
      const bool GoesOn = Count && All[Count - 1].Place.High == Part.Low;
      const Run Within =
          GoesOn ? All[Count - 1].Within : Run{Part.Low, Inode != 0};
      All[Count++] = {
          Part, Within, PROT_READ | (Rights[2] == 'x' ? PROT_EXEC : 0),
          Rights[3] == 's', reserveArray<bool>(Part.size() / SheetBytes + 2)};
    };
    if (!Place.contains(Floor)) {
      Add(Place);
      continue;
    }
    if (Place.Low < Stack.Low)
      Add({Place.Low, Stack.Low & -uintptr_t(getpagesize())});
    Add({Floor, Place.High});
  }
  Areas = {All, Count};
}

bool Journal::keep(uintptr_t At) {
  const auto In = std::ranges::upper_bound(
      Areas, At, {}, [](const Area &Each) { return Each.Place.High; });
  if (In == Areas.end() || !In->Place.contains(At))
    return false;
  const std::lock_guard Guard(Lock);
  bool &IsKept = In->IsKept[At / SheetBytes - In->Place.Low / SheetBytes];
  if (IsKept)
    return true;
  if (SheetCount == MostSheets)
    Rehearsal::fail();
  IsKept = true;

  const uintptr_t Start = At / SheetBytes * SheetBytes;
  const Addresses Place = {std::max(Start, In->Place.Low),
                           std::min(Start + SheetBytes, In->Place.High)};
  char *Original = Originals + SheetCount * SheetBytes;
  std::memcpy(Original, Place.bytes(), Place.size());
  Sheets[SheetCount++] = {Place, In->Within, Original};
  if (In->IsShared) {
    // In one step, since other threads may be reading it.
    char *Private = reserveOrFail(Place.size());
    std::memcpy(Private, Original, Place.size());
    return mremap(Private, Place.size(), Place.size(),
                  MREMAP_MAYMOVE | MREMAP_FIXED, Place.bytes()) != MAP_FAILED;
  }
  return Place.Low == Floor || mprotect(Place.bytes(), Place.size(),
                                        In->Protection | PROT_WRITE) == 0;
}

void Journal::keepAll(Addresses Wanted) {
  for (uintptr_t At = Wanted.Low; At < Wanted.High; At += getpagesize())
    keep(At);
  keep(Wanted.High - 1);
}

void Journal::open() {
  struct sigaction OnFault = {};
  OnFault.sa_flags = SA_SIGINFO;
  OnFault.sa_sigaction = [](int, siginfo_t *Fault, void *) {
    if (Fault->si_code != SEGV_ACCERR ||
        !Rehearsal::journal().keep(reinterpret_cast<uintptr_t>(Fault->si_addr)))
      Rehearsal::fail();
  };
  sigaction(SIGSEGV, &OnFault, nullptr);

  // The operating system stores to these, and would not fault but fail.
  keepAll({Floor, Stack.High});
  keepAll(schedulersBytes());

  for (const Area &Each : Areas) {
    const uintptr_t First = Each.Place.Low / SheetBytes;
    bool *const End = Each.IsKept + (Each.Place.High - 1) / SheetBytes - First;
    const auto StartOf = [&](const bool *Flag) {
      return std::clamp((First + (Flag - Each.IsKept)) * SheetBytes,
                        Each.Place.Low, Each.Place.High);
    };
    for (bool *From = Each.IsKept; From <= End;) {
      bool *const To = std::find(From, End + 1, true);
      const Addresses Rest = {StartOf(From), StartOf(To)};
      if (Rest.size() &&
          mprotect(Rest.bytes(), Rest.size(), Each.Protection) != 0)
        Rehearsal::fail();
      From = To + 1;
    }
  }
}

void Journal::rewind() {
  // In order, so that a thread tends to get the sheets that it works on.
  std::ranges::sort(Sheets, Sheets + SheetCount, {},
                    [](const Sheet &Each) { return Each.Place.Low; });
  cuke_rt_parallel(
      [](const void *All, long long Index) {
        const Sheet &Each = static_cast<const Sheet *>(All)[Index];
        std::memcpy(Each.Place.bytes(), Each.Original, Each.Place.size());
        return true;
      },
      Sheets, static_cast<long long>(SheetCount));
}

} // namespace cuke::runtime
