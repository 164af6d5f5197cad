/// The shape of a launch, and its limits.
#ifndef CUKE_THREADS_GRID_H
#define CUKE_THREADS_GRID_H

#include "../tensor/primitives.h"

namespace cuke {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned max_block_threads = 1024;
inline constexpr std::size_t max_shared_bytes = 48 << 10;

/// An extent that is negative or does not fit becomes the largest, which no
/// launch accepts.
struct dim3 {
  unsigned x = 1, y = 1, z = 1;

  constexpr dim3() = default;
  template <std::integral X, std::integral Y = unsigned,
            std::integral Z = unsigned>
  constexpr dim3(X width, Y height = 1, Z depth = 1)
      : x(saturated(width)), y(saturated(height)), z(saturated(depth)) {}

  constexpr std::size_t size() const { return std::size_t(x) * y * z; }
  constexpr bool empty() const { return (x == 0) | (y == 0) | (z == 0); }
  constexpr bool operator==(const dim3 &) const = default;

private:
  template <class T> static constexpr unsigned saturated(T extent) {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) <= sizeof(unsigned))
      return extent;
    else
      return std::size_t(extent) > ~0U ? ~0U : unsigned(extent);
  }
};

struct grid {
  dim3 blocks, threads;
  /// Of `thread::dynamic_shared`, for each block.
  std::size_t shared_bytes = 0;

  constexpr grid(dim3 of_blocks, dim3 of_threads, std::size_t bytes = 0)
      : blocks(of_blocks), threads(of_threads), shared_bytes(bytes) {}

  /// At least `count` threads along x, so the body must check its index.
  template <std::integral Count>
  static constexpr grid covering(Count count, unsigned threads = 256) {
    return {blocks_for(count > 0 ? std::size_t(count) : 0, threads), threads};
  }
  static constexpr grid covering(dim3 extent, dim3 threads = {32, 8}) {
    return {{blocks_along(extent.x, threads.x),
             blocks_along(extent.y, threads.y),
             blocks_along(extent.z, threads.z)},
            threads};
  }

private:
  static constexpr std::size_t blocks_for(std::size_t count, unsigned threads) {
    return count == 0 || threads == 0 ? 0 : (count - 1) / threads + 1;
  }
  /// Keeps the mark of an extent that is negative or does not fit.
  static constexpr unsigned blocks_along(unsigned extent, unsigned threads) {
    return extent == ~0U ? extent : unsigned(blocks_for(extent, threads));
  }
};

} // namespace cuke

namespace cuke_detail {

/// The limits are CUDA's, on every device.
inline void check_limit(const char *pattern, std::size_t asked,
                        std::size_t most) {
  if (asked > most)
    primitive::fail(error::invalid_argument, "launch", pattern, index_t(asked),
                    index_t(most));
}

inline void check_shared_bytes(std::size_t bytes) {
  check_limit("a block has # bytes of shared memory, but may have #", bytes,
              cuke::max_shared_bytes);
}

inline void check_limits(const cuke::grid &shape) {
  const cuke::dim3 threads = shape.threads, blocks = shape.blocks;
  check_limit("a block has # threads along z, but may have #", threads.z, 64);
  // Of two extents that are each too large, the product may not fit.
  const bool overflows = (threads.x >> 16 != 0) & (threads.y >> 16 != 0);
  check_limit("a block has # threads, but may have #",
              overflows ? threads.x : threads.size(), cuke::max_block_threads);
  check_limit("a grid has # blocks along x, but may have #", blocks.x, ~0U / 2);
  check_limit("a grid has # blocks along y, but may have #", blocks.y, 65535);
  check_limit("a grid has # blocks along z, but may have #", blocks.z, 65535);
  check_shared_bytes(shape.shared_bytes);
}

} // namespace cuke_detail

#endif
