#include "runtime/device/Shadow.h"

namespace cuke::runtime::device {
namespace {

/// Slabs are reused, since fresh pages cost more than the copy into them.
struct IdleSlabs {
  std::mutex Lock;
  size_t Count = 0;
  char *Slabs[(256 << 20) / Shadow::SlabSize] = {};
};

constinit IdleSlabs Spare;

std::unique_ptr<char[]> takeSlab() {
  const std::lock_guard Guard(Spare.Lock);
  return std::unique_ptr<char[]>(Spare.Count ? Spare.Slabs[--Spare.Count]
                                             : new char[Shadow::SlabSize]);
}

} // namespace

Shadow::~Shadow() {
  if (Slabs.empty())
    return;
  const std::lock_guard Guard(Spare.Lock);
  for (auto &[Number, Slab] : Slabs)
    if (Spare.Count < std::size(Spare.Slabs))
      Spare.Slabs[Spare.Count++] = Slab.release();
}

void Shadow::reserve(Range Bytes) {
  for (Address At = roundDown(Bytes.Low, SlabSize); At < Bytes.High;
       At += SlabSize)
    if (!Slabs.contains(At / SlabSize))
      Slabs.emplace(At / SlabSize, takeSlab());
}

} // namespace cuke::runtime::device
