/// How a GPU contracts two tensors of narrow floats: on its tensor cores.
#ifndef CUKE_THREADS_PRODUCT_H
#define CUKE_THREADS_PRODUCT_H

#include "matrix.h"

namespace cuke_detail {

struct product_extents {
  index_t batch, rows, columns, depth;
};

/// Calls `put(n, i, j, sum)` with the sum over k of `left(n, i, k)` times
/// `right(n, k, j)`. Each warp has 32 by 32 sums, and a block four warps.
template <class T, class Left, class Right, class Put>
void multiply_in_tiles(product_extents size, const Left &left,
                       const Right &right, const Put &put) {
  constexpr index_t tile = 64, depth = cuke::matrix_a<T>::depth;
  const index_t down = (size.rows + tile - 1) / tile,
                across = (size.columns + tile - 1) / tile;
  cuke::launch({size.batch * down * across, 128}, [&](const cuke::thread &t) {
    const index_t block = t.block_idx.x, n = block / across / down;
    const index_t top = block / across % down * tile + t.warp() / 2 * 32,
                  first = block % across * tile + t.warp() % 2 * 32;
    cuke::accumulator sums[4];
    for (index_t start = 0; start < size.depth; start += depth) {
      cuke::matrix_a<T> a[2];
      cuke::matrix_b<T> b[2];
      unrolled<2>([&](int side) {
        a[side].generate(t, [&](index_t i, index_t k) {
          i += top + 16 * side, k += start;
          return i < size.rows && k < size.depth ? left(n, i, k) : T();
        });
        b[side].generate(t, [&](index_t k, index_t j) {
          j += first + 16 * side, k += start;
          return j < size.columns && k < size.depth ? right(n, k, j) : T();
        });
      });
      unrolled<4>([&](int k) { sums[k].multiply_add(t, a[k / 2], b[k % 2]); });
    }
    unrolled<4>([&](int k) {
      sums[k].each(t, [&](index_t i, index_t j, float sum) {
        i += top + 16 * (k / 2), j += first + 16 * (k % 2);
        if (i < size.rows && j < size.columns)
          put(n, i, j, sum);
      });
    });
  });
}

} // namespace cuke_detail

#endif
