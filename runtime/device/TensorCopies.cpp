#include "runtime/device/TensorCopies.h"

#include "runtime/SavedErrno.h"
#include "runtime/device/DriverLibrary.h"
#include "runtime/device/HostMemory.h"
#include <pthread.h>

namespace cuke::runtime::device {
namespace {

void download(TensorCopy &Copy) {
  if (isForkedChild())
    throw Fault{
        cuda::Result::NotInitialized,
        "read a tensor that its device did not give back before a fork"};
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
void bringAllHome() noexcept {
  const SavedErrno Errno;
  TensorCopies &All = TensorCopies::instance();
  const std::lock_guard Guard(All.Lock);
  for (auto Next = All.ByBlock.begin(); Next != All.ByBlock.end();) {
    try {
      bringHome(*Next++->first, /*Drop=*/true);
    } catch (...) { // NOLINT(bugprone-empty-catch)
      // fork cannot throw. The block stays stale, so its reader gets the error.
    }
  }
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
  if (const auto Node = All.ByBlock.extract(&Block); Node && !isForkedChild())
    Node.mapped().On->Memory.release(Node.mapped().Bytes.Place.Memory);
  Block.clear(TensorBlock::stale | TensorBlock::copied);
}

} // namespace cuke::runtime::device
