// Fragments: C = A B in half precision, with sums in float.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so tensor_core_matmul.cpp
//     -lcuke_rt
//
// As with CUDA's wmma, the 32 lanes of a warp hold a matrix of 16 by 16
// together. A GPU multiplies these on its tensor cores, and a CPU in vectors.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr int side = 16, warps = 4;

// The matrices are n by n, for a multiple of 64. B is stored by columns.
[[cuke::kernel]] void tensor_core_matmul(int n, std::span<const cuke::half> a,
                                         std::span<const cuke::half> b,
                                         std::span<float> c) {
  const cuke::dim3 blocks(n / side, n / (side * warps));
  cuke::launch({blocks, {cuke::warp_size, warps}}, [&](cuke::thread t) {
    const int col = t.block_idx.x * side;
    const int row = (t.block_idx.y * warps + t.thread_idx.y) * side;
    cuke::matrix_a<cuke::half> a_tile;
    cuke::matrix_b<cuke::half> b_tile;
    cuke::accumulator sums;
    for (int k = 0; k < n; k += side) {
      a_tile.load(t, &a[row * n + k], n);
      b_tile.load(t, &b[col * n + k], n, cuke::layout::column_major);
      sums.multiply_add(t, a_tile, b_tile);
    }
    sums.store(t, &c[row * n + col], n);
  });
}

int main() {
  constexpr int n = 128;
  std::vector<cuke::half> a(n * n), b(n * n);
  std::ranges::generate(a, next_random);
  std::ranges::generate(b, next_random);
  std::vector<float> c(n * n);
  print_time([&] { tensor_core_matmul(n, a, b, c); });
  print_checksum(c);
}
