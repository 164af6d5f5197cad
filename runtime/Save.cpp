/// Copies of a kernel's output, which let it give up after it has begun to
/// write. Their memory is reused: fresh pages cost more than the copy does.
#include "runtime/SavedErrno.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <cuke/abi.h>
#include <new>
#include <sys/mman.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cuke::runtime {
namespace {

/// What one thread copies at a time, and the unit in which memory is mapped.
constexpr size_t PieceSize = size_t{64} << 10;
constexpr size_t MinSizeForThreads = 4 * PieceSize;
constexpr size_t MinSizePastCaches = size_t{4} << 20;
/// The most that one idle block may hold on to.
constexpr size_t MaxIdleCapacity = size_t{256} << 20;

/// The start of a mapping. The saved bytes follow.
struct alignas(64) Block {
  size_t Capacity;
  size_t Size = 0;
  std::byte *Original = nullptr;

  std::byte *copy() { return reinterpret_cast<std::byte *>(this + 1); }
};

/// Several, for kernels with several outputs. Without a lock, a fork is safe.
constinit std::atomic<Block *> IdleBlocks[4] = {};

size_t piecesIn(size_t Size) { return (Size + PieceSize - 1) / PieceSize; }

Block *map(size_t Size) {
  const SavedErrno Errno;
  const size_t Length = piecesIn(sizeof(Block) + Size) * PieceSize;
  void *Memory = mmap(nullptr, Length, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    return nullptr;
  madvise(Memory, Length, MADV_HUGEPAGE);
  return new (Memory) Block{Length - sizeof(Block)};
}

void unmap(Block *Unused) { munmap(Unused, sizeof(Block) + Unused->Capacity); }

Block *acquire(size_t Size) {
  if (RehearsalHeap)
    return new (RehearsalHeap->allocate(sizeof(Block) + Size)) Block{Size};
  for (std::atomic<Block *> &Slot : IdleBlocks) {
    Block *Idle = Slot.exchange(nullptr, std::memory_order_acquire);
    if (!Idle)
      continue;
    if (Idle->Capacity >= Size)
      return Idle;
    unmap(Idle);
  }
  return map(Size);
}

void release(Block *Used) {
  if (RehearsalHeap)
    return RehearsalHeap->free(Used);
  if (Used->Capacity <= MaxIdleCapacity)
    for (std::atomic<Block *> &Slot : IdleBlocks)
      if (Block *Empty = nullptr;
          Slot.compare_exchange_strong(Empty, Used, std::memory_order_release,
                                       std::memory_order_relaxed))
        return;
  unmap(Used);
}

/// A large copy goes past the caches, which saves reading what it overwrites.
void copyOut(std::byte *To, const std::byte *From, size_t Size, bool Large) {
  size_t Done = 0;
#ifdef __SSE2__
  for (; Large && Done + sizeof(__m128i) <= Size; Done += sizeof(__m128i))
    _mm_stream_si128(
        reinterpret_cast<__m128i *>(To + Done),
        _mm_loadu_si128(reinterpret_cast<const __m128i *>(From + Done)));
  _mm_sfence();
#endif
  std::memcpy(To + Done, From + Done, Size - Done);
}

bool copyPiece(const void *Context, long long Piece) {
  auto *Saved = static_cast<Block *>(const_cast<void *>(Context));
  const size_t Start = Piece * PieceSize;
  copyOut(Saved->copy() + Start, Saved->Original + Start,
          std::min(PieceSize, Saved->Size - Start),
          Saved->Size >= MinSizePastCaches);
  return true;
}

/// Bytes that have not changed may be read-only, or another thread's.
void putBackChanges(Block &Saved) {
  constexpr size_t Stride = 256;
  const std::byte *Copy = Saved.copy();
  for (size_t Start = 0; Start < Saved.Size; Start += Stride) {
    const size_t End = std::min(Start + Stride, Saved.Size);
    if (std::memcmp(Saved.Original + Start, Copy + Start, End - Start) == 0)
      continue;
    for (size_t Index = Start; Index < End; ++Index)
      if (Saved.Original[Index] != Copy[Index])
        Saved.Original[Index] = Copy[Index];
  }
}

} // namespace
} // namespace cuke::runtime

void *cuke_rt_save(void *Bytes, long long Size) noexcept {
  using namespace cuke::runtime;
  const size_t Count = std::max(Size, 0LL);
  Block *Saved = acquire(Count);
  if (!Saved)
    return nullptr;
  Saved->Original = static_cast<std::byte *>(Bytes);
  Saved->Size = Count;
  if (Count >= MinSizeForThreads)
    cuke_rt_parallel(copyPiece, Saved, static_cast<long long>(piecesIn(Count)));
  else if (Count > 0)
    std::memcpy(Saved->copy(), Bytes, Count);
  return Saved;
}

void cuke_rt_restore(void *Handle, bool Undo) noexcept {
  using namespace cuke::runtime;
  auto *Saved = static_cast<Block *>(Handle);
  if (!Saved)
    return;
  if (Undo)
    putBackChanges(*Saved);
  release(Saved);
}
