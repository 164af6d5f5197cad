#ifndef CUKE_RUNTIME_REHEARSAL_SCRATCHHEAP_H
#define CUKE_RUNTIME_REHEARSAL_SCRATCHHEAP_H

#include "runtime/rehearsal/Mapping.h"
#include <mutex>

namespace cuke::runtime {

/// What generated code allocates from in a rehearsal. It lies outside the
/// journal, so a run changes nothing there but its outputs.
class ScratchHeap {
public:
  ScratchHeap();

  /// Aligned to 64.
  char *allocate(size_t Size);
  /// Ignores \p Memory if it came from elsewhere.
  void free(void *Memory);
  void freeAll();

private:
  struct alignas(64) Header {
    size_t Size;
    Header *NextFree;
  };

  const Addresses Room;
  size_t Used = 0;
  Header *FirstFree = nullptr;
  std::mutex Lock;
};

/// Null outside a rehearsal.
inline constinit ScratchHeap *RehearsalHeap = nullptr;

} // namespace cuke::runtime

#endif
