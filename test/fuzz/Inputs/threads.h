// What the kernels of threads.py use, and the inputs they are given.
#include "digests.h"
#include <algorithm>
#include <atomic>
#include <cuke/cuke.h>

#define PARAMETERS                                                             \
  unsigned blocks, unsigned width, unsigned steps,                             \
      std::span<const unsigned> in, std::span<unsigned> out,                   \
      std::span<unsigned> bins

inline void check(void (*kernel)(PARAMETERS)) {
  constexpr unsigned runs[][4] = {
      {1, 1, 0, 1}, {2, 50, 1, 77}, {3, 128, 2, 1000}, {5, 31, 7, 130}};
  for (const auto [blocks, width, steps, size] : runs) {
    std::printf("\nblocks=%u width=%u steps=%u:", blocks, width, steps);
    noise<unsigned> in("in", size, 0, 1 << 20),
        out("out", blocks * 128UL, 0, 9), bins("bins", 11, 0, 9);
    kernel(blocks, width, steps, in, out, bins);
  }
}
