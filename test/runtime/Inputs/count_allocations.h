// Stands in front of glibc's allocator for the whole process, and counts calls.
#ifndef CUKE_TEST_COUNT_ALLOCATIONS_H
#define CUKE_TEST_COUNT_ALLOCATIONS_H

#include <atomic>
#include <cerrno>
#include <cstdlib>

inline std::atomic<long> allocations;

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers, readability-identifier-naming)
extern "C" {
void *__libc_malloc(std::size_t size);
void *__libc_calloc(std::size_t count, std::size_t size);
void *__libc_memalign(std::size_t alignment, std::size_t size);

void *malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}

void *calloc(std::size_t count, std::size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}

void *aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  ++allocations;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void **memory, std::size_t alignment,
                   std::size_t size) noexcept {
  *memory = aligned_alloc(alignment, size);
  return *memory ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers, readability-identifier-naming)

#endif
