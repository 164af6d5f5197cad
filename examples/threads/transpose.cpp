// A grid of two dimensions: a matrix is transposed through a shared tile.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so transpose.cpp -lcuke_rt
//
// Neighbouring threads both read and write neighbouring elements, which suits a
// GPU's memory and a CPU's vectors alike. Only the tile is read across its
// rows.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr int side = 32, rows_at_once = 8;

[[cuke::kernel]] void transpose(int rows, int cols, std::span<const float> in,
                                std::span<float> out) {
  const cuke::dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  cuke::launch({blocks, {side, rows_at_once}}, [&](cuke::thread t) {
    // The spare column spreads each column over the banks of shared memory.
    const auto tile = t.shared<float, side, side + 1>();
    const int x = t.thread_idx.x, y = t.thread_idx.y;
    const int left = t.block_idx.x * side, top = t.block_idx.y * side;
    for (int k = 0; k < side; k += rows_at_once)
      if (top + y + k < rows && left + x < cols)
        tile[y + k][x] = in[(top + y + k) * cols + left + x];
    t.sync();
    for (int k = 0; k < side; k += rows_at_once)
      if (left + y + k < cols && top + x < rows)
        out[(left + y + k) * rows + top + x] = tile[x][y + k];
  });
}

int main() {
  constexpr int rows = 300, cols = 500;
  const std::vector<float> in = random_floats(rows * cols);
  std::vector<float> out(in.size());
  print_time([&] { transpose(rows, cols, in, out); });
  print_checksum(out);
}
