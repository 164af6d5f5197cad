/// Memory for the local vectors of kernels, and for tiles.
#include "runtime/HugePages.h"
#include "runtime/Sanitizers.h"
#include "runtime/SavedErrno.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cuke/abi.h>
#include <malloc.h>
#include <new>
#include <stdexcept>
#include <utility>

namespace cuke::runtime {
namespace {

/// What a thread freed last. A tile that is used again is in the cache, where
/// one from the C library may not even be mapped.
class Spares {
public:
  Spares() = default;
  Spares(const Spares &) = delete;
  Spares &operator=(const Spares &) = delete;
  ~Spares() {
    for (Block &Each : Blocks)
      drop(Each);
    Closed = true;
  }

  /// Null if none is of about that size.
  char *take(size_t Size) {
    for (Block &Each : Blocks)
      if (Each.Memory && Size <= Each.Size && Each.Size / 2 <= Size + 64) {
        Held -= Each.Size;
        return std::exchange(Each, {}).Memory;
      }
    return nullptr;
  }

  void keep(char *Memory) {
    const size_t Size = malloc_usable_size(Memory);
    if (Size > MaxBytes)
      return std::free(Memory);
    auto *Free = std::ranges::find(Blocks, nullptr, &Block::Memory);
    for (Block *Old = &Blocks.back();
         Free == Blocks.end() || Held + Size > MaxBytes; --Old) {
      drop(*Old);
      Free = Old;
    }
    std::move_backward(Blocks.begin(), Free, Free + 1);
    Blocks.front() = {Memory, Size};
    Held += Size;
  }

  /// Kernels may be called from destructors that run after this one.
  static inline thread_local constinit bool Closed = false;

private:
  struct Block {
    char *Memory = nullptr;
    size_t Size = 0;
  };
  static constexpr size_t MaxBytes = size_t{6} << 20;

  void drop(Block &Old) {
    Held -= Old.Size;
    std::free(std::exchange(Old, {}).Memory);
  }

  /// The latest first.
  std::array<Block, 8> Blocks;
  size_t Held = 0;
};

thread_local Spares OwnSpares;

} // namespace
} // namespace cuke::runtime

char *cuke_rt_allocate(long long Size) {
  using namespace cuke::runtime;
  constexpr size_t CacheLine = 64;
  if (RehearsalHeap)
    return RehearsalHeap->allocate(Size);
  if (char *Spare = Spares::Closed ? nullptr : OwnSpares.take(Size))
    return Spare;
  const SavedErrno Errno;
  const size_t Alignment = deservesHugePages(Size) ? HugePage : CacheLine;
  void *Memory = nullptr;
  if (posix_memalign(&Memory, Alignment, Size) != 0)
    throw std::bad_alloc();
  adviseHugePages(Memory, Size);
  return static_cast<char *>(Memory);
}

void cuke_rt_free(char *Memory) noexcept {
  using namespace cuke::runtime;
  if (RehearsalHeap)
    RehearsalHeap->free(Memory);
  else if (Spares::Closed || addressesAreChecked())
    std::free(Memory);
  else
    OwnSpares.keep(Memory);
}

void cuke_rt_too_long() {
  throw std::length_error("cannot create std::vector larger than max_size()");
}
