#ifndef CUKE_RUNTIME_REHEARSAL_MAPPING_H
#define CUKE_RUNTIME_REHEARSAL_MAPPING_H

#include <cstddef>
#include <cstdint>
#include <sys/mman.h>

namespace cuke::runtime {

/// Addresses from `Low` up to `High`.
struct Addresses {
  uintptr_t Low = 0, High = 0;

  static Addresses of(const void *Start, size_t Size) {
    const auto Low = reinterpret_cast<uintptr_t>(Start);
    return {Low, Low + Size};
  }
  size_t size() const { return High - Low; }
  bool contains(uintptr_t At) const { return Low <= At && At < High; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  char *bytes() const { return reinterpret_cast<char *>(Low); }
};

/// Zeroed memory that takes room only where it is touched. Null on failure.
inline char *reserveMemory(size_t Size, int Sharing = MAP_PRIVATE) {
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      Sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Memory == MAP_FAILED ? nullptr : static_cast<char *>(Memory);
}

} // namespace cuke::runtime

#endif
