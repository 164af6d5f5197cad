#include "runtime/device/TensorCopies.h"

#include "runtime/device/HostMemory.h"
#include <pthread.h>

namespace cuke::runtime::device {
namespace {

void download(TensorCopy &Copy) {
  const GpuScope On(Allocation{{}, Copy.Owner, 0, false});
  if (&*On != Copy.On)
    throw Fault{cuda::Result::NotInitialized,
                "read a tensor after its device was reset"};
  QueueLoan Work(*On, nullptr);
  Queue::Parts Parts;
  Copy.Bytes.Dirty.bridged().forEachRun(Everything, [&](Range Run) {
    Queue::addParts(Parts, Run, Copy.Bytes.Place.onDevice(Run.Low));
  });
  try {
    Work->download(std::move(Parts), [&](std::span<Queue::Part> Batch, bool) {
      HostMemory::storeForGood(Copy.Bytes.Dirty, Batch);
    });
  } catch (...) {
    Work.neverReturn();
    throw;
  }
  Copy.Bytes.Dirty = {};
}

/// A child process cannot use the device.
void bringAllHome() {
  TensorCopies &All = TensorCopies::instance();
  const std::lock_guard Guard(All.Lock);
  while (!All.ByBlock.empty())
    notifyOfTensor(All.ByBlock.begin()->first, TensorBlock::host_writes);
}

} // namespace

TensorCopies &TensorCopies::instance() {
  static TensorCopies &All = []() -> TensorCopies & {
    pthread_atfork(bringAllHome, nullptr, nullptr);
    return *new TensorCopies; // Tensors may be freed during exit.
  }();
  return All;
}

void bringHome(TensorBlock &Block, bool Drop) {
  TensorCopies &All = TensorCopies::instance();
  const std::lock_guard Guard(All.Lock);
  const auto Found = All.ByBlock.find(&Block);
  if (Found == All.ByBlock.end())
    return;
  if (!Found->second.Bytes.Dirty.empty())
    download(Found->second);
  Block.clear(TensorBlock::stale);
  if (Drop)
    dropCopy(Block);
}

void dropCopy(TensorBlock &Block) noexcept {
  TensorCopies &All = TensorCopies::instance();
  const std::lock_guard Guard(All.Lock);
  if (const auto Node = All.ByBlock.extract(&Block))
    Node.mapped().On->Memory.release(Node.mapped().Bytes.Place.Memory);
  Block.clear(TensorBlock::stale | TensorBlock::copied);
}

} // namespace cuke::runtime::device
