#ifndef CUKE_RUNTIME_HUGEPAGES_H
#define CUKE_RUNTIME_HUGEPAGES_H

#include <cstddef>
#include <cstdint>
#include <sys/mman.h>

namespace cuke::runtime {

inline constexpr size_t HugePage = size_t{2} << 20;

/// Fresh memory of this size would take longer to fault in than to use.
inline bool deservesHugePages(size_t Size) { return Size >= 4 * HugePage; }

/// Asks for those that lie wholly within the memory, if it deserves them.
inline void adviseHugePages(void *Memory, size_t Size) {
  const size_t Skipped = -reinterpret_cast<uintptr_t>(Memory) % HugePage;
  if (deservesHugePages(Size))
    madvise(static_cast<char *>(Memory) + Skipped,
            (Size - Skipped) / HugePage * HugePage, MADV_HUGEPAGE);
}

} // namespace cuke::runtime

#endif
