/// The memory of a tensor. Programs and the runtime make and free each other's
/// blocks, so this layout is part of the runtime's binary interface.
#ifndef CUKE_TENSOR_BLOCK_H
#define CUKE_TENSOR_BLOCK_H

#include <cstddef>
#include <cstdlib>
#include <new>

namespace cuke_detail {

/// What lies before the elements.
struct alignas(64) block {
  enum flag : unsigned {
    read_held = 1,  ///< The user may have a pointer to the elements,
    write_held = 2, ///< and may write through it.
    stale = 4,      ///< A device has newer elements.
    copied = 8,     ///< A device has some of them.
  };
  enum event : int { host_reads, host_writes, freed };

  /// Atomic, since threads may share a tensor that they only read.
  unsigned flags = 0;
  std::size_t bytes = 0;
  /// Set by the runtime, on the blocks that it knows. Once told `freed`, it
  /// owns the block.
  void (*notify)(block *, event) = nullptr;
  /// The runtime's list of the tensors that one region has made.
  void *next_owned = nullptr;

  static block *of(const void *elements) {
    return static_cast<block *>(const_cast<void *>(elements)) - 1;
  }
  void *elements() { return this + 1; }

  unsigned state() const { return __atomic_load_n(&flags, __ATOMIC_ACQUIRE); }
  void set(unsigned bits) { __atomic_fetch_or(&flags, bits, __ATOMIC_RELEASE); }
  void clear(unsigned bits) {
    __atomic_fetch_and(&flags, ~bits, __ATOMIC_RELEASE);
  }

  /// Null if memory is short. `std::free` frees it.
  static block *make(std::size_t bytes) {
    const std::size_t units = bytes / sizeof(block) + 2;
    void *memory = std::aligned_alloc(alignof(block), units * sizeof(block));
    return memory ? ::new (memory) block{.bytes = bytes} : nullptr;
  }

  /// Makes the host's elements current, and with `writes` the only ones.
  void fetch(bool writes) {
    if (state() & (writes ? stale | copied : stale))
      notify(this, writes ? host_writes : host_reads);
  }
};

} // namespace cuke_detail

#endif
