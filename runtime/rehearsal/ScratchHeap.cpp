#include "runtime/rehearsal/ScratchHeap.h"

#include "runtime/rehearsal/Rehearsal.h"
#include <utility>

namespace cuke::runtime {

ScratchHeap::ScratchHeap()
    : Room(Addresses::of(reserveOrFail(Rehearsal::mostBytes()),
                         Rehearsal::mostBytes())) {
  madvise(Room.bytes(), Room.size(), MADV_HUGEPAGE);
}

char *ScratchHeap::allocate(size_t Size) {
  const std::lock_guard Guard(Lock);
  for (Header **Link = &FirstFree; *Link; Link = &(*Link)->NextFree)
    if (Size <= (*Link)->Size && (*Link)->Size / 2 <= Size)
      return reinterpret_cast<char *>(std::exchange(*Link, (*Link)->NextFree) +
                                      1);
  const size_t Units = Size / sizeof(Header) + 2;
  if (Units > (Room.size() - Used) / sizeof(Header))
    Rehearsal::fail();
  auto *Made = new (Room.bytes() + Used) Header{Size, nullptr};
  Used += Units * sizeof(Header);
  return reinterpret_cast<char *>(Made + 1);
}

void ScratchHeap::free(void *Memory) {
  if (!Room.contains(reinterpret_cast<uintptr_t>(Memory)))
    return;
  const std::lock_guard Guard(Lock);
  Header *Freed = static_cast<Header *>(Memory) - 1;
  Freed->NextFree = std::exchange(FirstFree, Freed);
}

void ScratchHeap::freeAll() {
  Used = 0;
  FirstFree = nullptr;
}

} // namespace cuke::runtime
