// A tile with a halo: an image under a filter of 5 by 5 weights.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so convolution.cpp -lcuke_rt
//
// A block needs more pixels than it has threads, so some threads fetch several.
// Pixels outside the image count as zero, and the sums then need no tests.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr int side = 16, radius = 2;
constexpr int taps = 2 * radius + 1, with_halo = side + 2 * radius;

[[cuke::kernel]] void convolution(int height, int width,
                                  std::span<const float> weights,
                                  std::span<const float> in,
                                  std::span<float> out) {
  const auto grid = cuke::grid::covering({width, height}, {side, side});
  cuke::launch(grid, [&](cuke::thread t) {
    const auto tile = t.shared<float, with_halo, with_halo>();
    const int x = t.thread_idx.x, y = t.thread_idx.y;
    const int left = t.block_idx.x * side, top = t.block_idx.y * side;
    for (int i = y; i < with_halo; i += side)
      for (int j = x; j < with_halo; j += side) {
        const int row = top + i - radius, col = left + j - radius;
        const bool inside = row >= 0 && row < height && col >= 0 && col < width;
        tile[i][j] = inside ? in[row * width + col] : 0;
      }
    t.sync();
    if (top + y >= height || left + x >= width)
      return;
    float sum = 0;
    for (int i = 0; i < taps; ++i)
      for (int j = 0; j < taps; ++j)
        sum += weights[i * taps + j] * tile[y + i][x + j];
    out[(top + y) * width + left + x] = sum;
  });
}

int main() {
  constexpr int height = 180, width = 250;
  const std::vector<float> weights = random_floats(taps * taps);
  const std::vector<float> in = random_floats(height * width);
  std::vector<float> out(in.size());
  print_time([&] { convolution(height, width, weights, in, out); });
  print_checksum(out);
}
