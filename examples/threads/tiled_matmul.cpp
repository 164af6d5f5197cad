// Barriers in a loop: C = A B, a tile of each side at a time.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so tiled_matmul.cpp -lcuke_rt
//
// Each thread owns an element of C. It fetches one element of each tile, and
// then uses sixteen of each that its block has fetched.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr int side = 16;

[[cuke::kernel]] void tiled_matmul(int rows, int cols, int depth,
                                   std::span<const float> a,
                                   std::span<const float> b,
                                   std::span<float> c) {
  const auto grid = cuke::grid::covering({cols, rows}, {side, side});
  cuke::launch(grid, [&](cuke::thread t) {
    const auto a_tile = t.shared<float, side, side>();
    const auto b_tile = t.shared<float, side, side>();
    const int x = t.thread_idx.x, y = t.thread_idx.y;
    const int col = t.block_idx.x * side + x, row = t.block_idx.y * side + y;
    float sum = 0;
    for (int first = 0; first < depth; first += side) {
      a_tile[y][x] =
          row < rows && first + x < depth ? a[row * depth + first + x] : 0;
      b_tile[y][x] =
          col < cols && first + y < depth ? b[(first + y) * cols + col] : 0;
      t.sync();
      for (int k = 0; k < side; ++k)
        sum += a_tile[y][k] * b_tile[k][x];
      t.sync();
    }
    if (row < rows && col < cols)
      c[row * cols + col] = sum;
  });
}

int main() {
  constexpr int rows = 90, cols = 110, depth = 100;
  const std::vector<float> a = random_floats(rows * depth);
  const std::vector<float> b = random_floats(depth * cols);
  std::vector<float> c(rows * cols);
  print_time([&] { tiled_matmul(rows, cols, depth, a, b, c); });
  print_checksum(c);
}
