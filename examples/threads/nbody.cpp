// Short vectors: the pull of every body on every other, a tile at a time.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so nbody.cpp -lcuke_rt
//
// cuke::vec<float, 4> is CUDA's float4, which a GPU loads in one piece.
// ../nbody.cpp does the same work as plain loops.
#include "../measure.h"
#include <cuke/cuke.h>

using float4 = cuke::vec<float, 4>;
constexpr unsigned threads = 256;
constexpr float softening = 0.01F;

// A body is x, y, z and its mass, and an acceleration x, y, z and 0.
[[cuke::kernel]] void nbody(std::span<const float> in, std::span<float> out) {
  const auto bodies = cuke::as_vectors<4>(in);
  const auto accelerations = cuke::as_vectors<4>(out);
  const unsigned n = bodies.size();
  cuke::launch(cuke::grid::covering(n, threads), [&](cuke::thread t) {
    const auto tile = t.shared<float4, threads>();
    const unsigned me = t.thread_idx.x, i = t.block_idx.x * threads + me;
    const float4 own = i < n ? bodies[i] : float4(0);
    float ax = 0, ay = 0, az = 0;
    for (unsigned first = 0; first < n; first += threads) {
      // Bodies with no mass fill the last tile.
      tile[me] = first + me < n ? bodies[first + me] : float4(0);
      t.sync();
      for (unsigned k = 0; k < threads; ++k) {
        const float4 other = tile[k];
        const float dx = other[0] - own[0], dy = other[1] - own[1],
                    dz = other[2] - own[2];
        const float squared = dx * dx + dy * dy + dz * dz + softening;
        const float pull = other[3] / (squared * std::sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      t.sync();
    }
    if (i < n)
      accelerations[i] = float4(ax, ay, az, 0);
  });
}

int main() {
  const std::vector<float> bodies = random_floats(4 * 700);
  std::vector<float> accelerations(bodies.size());
  print_time([&] { nbody(bodies, accelerations); });
  print_checksum(accelerations);
}
