#include "runtime/device/HostMemory.h"

#include <cstring>
#include <cuke/abi.h>

namespace cuke::runtime::device {

void forEachPart(std::span<const Queue::Part> Batch,
                 const std::function<void(const Queue::Part &)> &Work) {
  Address Size = 0;
  for (const Queue::Part &Each : Batch)
    Size += Each.Bytes.size();
  if (Size < 2 * Queue::PartSize) {
    for (const Queue::Part &Each : Batch)
      Work(Each);
    return;
  }
  const auto Chunk = [&](long long Index) { Work(Batch[Index]); };
  cuke_rt_parallel(
      [](const void *Context, long long Index) {
        (*static_cast<decltype(Chunk) *>(Context))(Index);
        return true;
      },
      &Chunk, std::ssize(Batch));
}

void HostMemory::store(const ByteSet &Bytes,
                       std::span<const Queue::Part> Batch) {
  const ByteSet Unsaved = Bytes - Saved;
  for (const Queue::Part &Each : Batch)
    if (Unsaved.overlaps(Each.Bytes))
      Originals.reserve(Each.Bytes);
  forEachPart(Batch, [&](const Queue::Part &Each) {
    if (!Unsaved.overlaps(Each.Bytes))
      return;
    char *const Copy = Originals[Each.Bytes.Low];
    Unsaved.forEachRun(Each.Bytes, [&](Range Run) {
      std::memcpy(Copy + (Run.Low - Each.Bytes.Low), bytesAt(Run.Low),
                  Run.size());
    });
  });
  Saved |= Unsaved;
  storeForGood(Bytes, Batch);
}

void HostMemory::storeForGood(const ByteSet &Bytes,
                              std::span<const Queue::Part> Batch) {
  forEachPart(Batch, [&](const Queue::Part &Each) {
    Bytes.forEachRun(Each.Bytes, [&](Range Run) {
      std::memcpy(bytesAt(Run.Low), Each.Staged + (Run.Low - Each.Bytes.Low),
                  Run.size());
    });
  });
}

void HostMemory::undo() noexcept {
  Saved.forEachRun(Everything, [&](Range Run) {
    while (!Run.empty()) {
      const Address End =
          std::min(roundUp(Run.Low + 1, Shadow::SlabSize), Run.High);
      std::memcpy(bytesAt(Run.Low), Originals[Run.Low], End - Run.Low);
      Run.Low = End;
    }
  });
}

} // namespace cuke::runtime::device
