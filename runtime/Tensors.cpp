/// The memory of the tensors that generated code makes.
#include "runtime/Tensors.h"

#include "runtime/HugePages.h"
#include "runtime/Sanitizers.h"
#include "runtime/SavedErrno.h"
#include "runtime/device/TensorCopies.h"
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include <cuke/abi.h>
#include <cuke/tensor/primitives.h>
#include <pthread.h>
#include <utility>

namespace cuke::runtime {
namespace {

/// The large blocks that were freed last. The C library would unmap them, and a
/// kernel that is called again would spend more time on faults than on work.
class SpareBlocks {
public:
  static constexpr size_t MinBytes = size_t{128} << 10;

  static SpareBlocks &instance() {
    static SpareBlocks &All = []() -> SpareBlocks & {
      static auto *Made = new SpareBlocks; // Tensors may be freed during exit.
      pthread_atfork([] { Made->Lock.lock(); }, [] { Made->Lock.unlock(); },
                     [] { Made->Lock.unlock(); });
      return *Made;
    }();
    return All;
  }

  /// If none has that size, frees as much as the caller will now allocate.
  TensorBlock *take(size_t Bytes) {
    const std::lock_guard Guard(Lock);
    const auto Fit = std::find_if(Blocks.rbegin(), Blocks.rend(),
                                  [&](auto *B) { return B->bytes == Bytes; });
    if (Fit == Blocks.rend()) {
      shrinkTo(Held - std::min(Held, Bytes));
      return nullptr;
    }
    TensorBlock *Found = *Fit;
    Blocks.erase(std::next(Fit).base());
    Held -= Bytes;
    return Found;
  }

  void keep(TensorBlock *Block) noexcept {
    if (Block->bytes < MinBytes || Block->bytes > MaxBytes ||
        addressesAreChecked())
      return std::free(Block);
    const std::lock_guard Guard(Lock);
    shrinkTo(Blocks.size() == MaxBlocks ? Held - 1 : Held);
    shrinkTo(MaxBytes - Block->bytes);
    Blocks.push_back(Block);
    Held += Block->bytes;
  }

private:
  static constexpr size_t MaxBytes = size_t{256} << 20, MaxBlocks = 16;

  SpareBlocks() { Blocks.reserve(MaxBlocks); }
  void shrinkTo(size_t Limit) {
    for (; Held > Limit; Blocks.erase(Blocks.begin())) {
      Held -= Blocks.front()->bytes;
      std::free(Blocks.front());
    }
  }

  std::mutex Lock;
  /// The oldest first.
  std::vector<TensorBlock *> Blocks;
  size_t Held = 0;
};

/// A rehearsal has no device, and leaves the program's heap alone.
void notifyInRehearsal(TensorBlock *Block, TensorBlock::event What) {
  if (What == TensorBlock::freed)
    RehearsalHeap->free(Block);
  else if (Block->state() & TensorBlock::stale)
    Rehearsal::fail();
}

} // namespace

TensorBlock &makeTensor(size_t Bytes) {
  if (RehearsalHeap) {
    return *new (RehearsalHeap->allocate(sizeof(TensorBlock) + Bytes))
        TensorBlock{.bytes = Bytes, .notify = notifyOfTensor};
  }
  const SavedErrno Errno;
  SpareBlocks &Spares = SpareBlocks::instance();
  TensorBlock *Block =
      Bytes < SpareBlocks::MinBytes ? nullptr : Spares.take(Bytes);
  if (!Block) {
    Block = TensorBlock::make(Bytes);
    if (!Block)
      throw std::bad_alloc();
    adviseHugePages(Block, Bytes);
  }
  return *Block = {.bytes = Bytes, .notify = notifyOfTensor};
}

void notifyOfTensor(TensorBlock *Block, TensorBlock::event What) {
  if (RehearsalHeap)
    return notifyInRehearsal(Block, What);
  const SavedErrno Errno;
  try {
    if (What != TensorBlock::freed)
      return device::bringHome(*Block, What == TensorBlock::host_writes);
  } catch (const device::Fault &Cause) {
    device::report(nullptr, Cause, /*CanThrow=*/true);
  }
  if (Block->state() & TensorBlock::copied)
    device::dropCopy(*Block);
  SpareBlocks::instance().keep(Block);
}

} // namespace cuke::runtime

char *cuke_rt_tensor_make(void **Owned, long long Size) {
  cuke::runtime::TensorBlock &Made = cuke::runtime::makeTensor(Size);
  Made.next_owned = std::exchange(*Owned, Made.elements());
  return static_cast<char *>(Made.elements());
}

void cuke_rt_tensor_hand_over(void **Owned, char *Elements) noexcept {
  using cuke::runtime::TensorBlock;
  while (*Owned && *Owned != Elements)
    Owned = &TensorBlock::of(*Owned)->next_owned;
  if (*Owned)
    *Owned = TensorBlock::of(Elements)->next_owned;
}

void cuke_rt_tensors_end(void *Owned, bool Free) noexcept {
  using cuke::runtime::TensorBlock;
  while (Owned && Free)
    cuke_rt_tensor_free(static_cast<char *>(
        std::exchange(Owned, TensorBlock::of(Owned)->next_owned)));
}

void cuke_rt_tensor_free(char *Elements) noexcept {
  using namespace cuke::runtime;
  if (RehearsalHeap && Elements)
    return RehearsalHeap->free(TensorBlock::of(Elements));
  cuke_detail::primitive::release(Elements);
}

void cuke_rt_tensor_fetch(const char *Elements, bool Writes) {
  if (Elements)
    cuke::runtime::TensorBlock::of(Elements)->fetch(Writes);
}

void cuke_rt_tensor_error(int Kind, const char *Operation, const char *Pattern,
                          const long *Numbers) {
  cuke_detail::raise_error(cuke_detail::error(Kind), Operation, Pattern,
                           Numbers);
}
