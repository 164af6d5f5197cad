#include "ir/Memory.h"

namespace cuke::ir {

Datum HostMemory::add(void *Start, uint64_t Size) {
  Ranges.push_back({static_cast<char *>(Start), Size});
  return Datum::of(reinterpret_cast<uintptr_t>(Start));
}

void HostMemory::remove(const void *Start) {
  llvm::erase_if(Ranges, [&](const Range &R) { return R.Start == Start; });
}

char *HostMemory::find(uint64_t Address, uint64_t Size) const {
  for (const Range &R : Ranges) {
    const uint64_t Offset = Address - reinterpret_cast<uintptr_t>(R.Start);
    if (Offset <= R.Size && Size <= R.Size - Offset)
      return R.Start + Offset;
  }
  return nullptr;
}

bool HostMemory::admits(uint64_t Address, uint64_t Size) {
  return find(Address, Size) != nullptr;
}

Datum HostMemory::load(Access At) {
  return Datum::load(At.Ty, find(At.Address, At.Ty.bytes()));
}

void HostMemory::store(Access At, Datum Stored) {
  Stored.store(At.Ty, find(At.Address, At.Ty.bytes()));
}

} // namespace cuke::ir
