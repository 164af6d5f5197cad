#include "runtime/sim/Memory.h"

#include <algorithm>
#include <cstdint>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace cuke::runtime::sim {

/// What cuMemAlloc promises.
static constexpr size_t Alignment = 256;

static size_t pageSize() { return sysconf(_SC_PAGESIZE); }

static size_t nextMultiple(size_t Size, size_t Of) {
  return (Size + Of - 1) / Of * Of;
}

GuardedPages::GuardedPages(size_t AtLeast) {
  require(AtLeast <= PTRDIFF_MAX, Result::OutOfMemory);
  const size_t Size = nextMultiple(AtLeast, pageSize());
  void *Mapped = mmap(nullptr, Size + 2 * pageSize(), PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(Mapped != MAP_FAILED, Result::OutOfMemory);
  Usable = {static_cast<char *>(Mapped) + pageSize(), Size};
  if (mprotect(Usable.data(), Size, PROT_READ | PROT_WRITE) != 0) {
    munmap(Mapped, Size + 2 * pageSize());
    throw Result::OutOfMemory;
  }
}

GuardedPages::~GuardedPages() {
  munmap(Usable.data() - pageSize(), Usable.size() + 2 * pageSize());
}

void GuardedPages::setAccessible(bool Accessible) const {
  mprotect(Usable.data(), Usable.size(),
           Accessible ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Memory::Allocation::Allocation(size_t Size, Kind Is)
    : Pages(Size),
      Bytes(Pages.bytes().last(nextMultiple(Size, Alignment)).first(Size)),
      Is(Is) {
  std::ranges::fill(Pages.bytes(), Poison);
}

char *Memory::allocate(size_t Size, Kind Is) {
  require(Size > 0);
  const size_t OfDevice = Is == Pinned ? 0 : Size;
  require(OfDevice <= Capacity - UsedBytes, Result::OutOfMemory);
  auto New = std::make_unique<Allocation>(Size, Is);
  New->Pages.setAccessible(IsOpen || Is != Device);
  char *Start = New->Bytes.data();
  ByStart[Start] = std::move(New);
  UsedBytes += OfDevice;
  PeakBytes = std::max(PeakBytes, UsedBytes);
  return Start;
}

void Memory::free(const char *Start) {
  const auto Found = ByStart.find(Start);
  require(Found != ByStart.end());
  if (Found->second->Is != Pinned)
    UsedBytes -= Found->second->Bytes.size();
  ByStart.erase(Found);
}

void Memory::freeAll() {
  ByStart.clear();
  UsedBytes = 0;
}

const Memory::Allocation *Memory::find(const void *Start, size_t Size) const {
  const auto After = ByStart.upper_bound(static_cast<const char *>(Start));
  if (After == ByStart.begin())
    return nullptr;
  const auto &[First, Found] = *std::prev(After);
  const size_t Offset = static_cast<const char *>(Start) - First;
  return Offset < Found->Bytes.size() && Size <= Found->Bytes.size() - Offset
             ? Found.get()
             : nullptr;
}

void Memory::closeDevice() {
  // It takes a system call for each allocation, far longer than a small kernel.
  constexpr unsigned AlwaysUpTo = 1000, ThenOnceIn = 500;
  ++Closings;
  if (Closings <= AlwaysUpTo || Closings % ThenOnceIn == 0)
    setDeviceOpen(false);
}

void Memory::setDeviceOpen(bool Open) {
  if (std::exchange(IsOpen, Open) == Open)
    return;
  for (const auto &[Start, Each] : ByStart)
    if (Each->Is == Device)
      Each->Pages.setAccessible(Open);
}

} // namespace cuke::runtime::sim
