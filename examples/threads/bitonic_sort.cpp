// Launches in a loop: Batcher's bitonic sort, with a thread for each pair.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so bitonic_sort.cpp -lcuke_rt
//
// A rising run and a falling one merge in steps, each of which orders pairs
// that are half as far apart as the last. Steps within a tile share one launch,
// and each wider step takes a launch of its own. The host runs the loops round
// them.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr unsigned threads = 256, tile_size = 2 * threads;

void order_pair(int *keys, unsigned pair, unsigned gap, bool rising) {
  const unsigned low = 2 * pair - (pair & (gap - 1));
  const int a = keys[low], b = keys[low + gap];
  if ((a > b) == rising) {
    keys[low] = b;
    keys[low + gap] = a;
  }
}

// The steps from `gap` down, towards runs of `run` keys that rise and fall in
// turn.
void merge_tile(const cuke::thread &t, int *tile, unsigned run, unsigned gap) {
  const unsigned pair = t.block_idx.x * threads + t.thread_idx.x;
  for (; gap > 0; gap /= 2) {
    order_pair(tile, t.thread_idx.x, gap, (pair & run / 2) == 0);
    t.sync();
  }
}

// The number of keys is a power of two, and at least `tile_size`.
[[cuke::kernel]] void bitonic_sort(std::span<const int> in,
                                   std::span<int> out) {
  const unsigned n = in.size();
  const cuke::grid grid(n / tile_size, threads);
  cuke::launch(grid, [&](cuke::thread t) {
    const auto tile = t.shared<int, tile_size>();
    const unsigned me = t.thread_idx.x, i = t.block_idx.x * tile_size + me;
    tile[me] = in[i];
    tile[me + threads] = in[i + threads];
    t.sync();
    for (unsigned run = 2; run <= tile_size; run *= 2)
      merge_tile(t, tile, run, run / 2);
    out[i] = tile[me];
    out[i + threads] = tile[me + threads];
  });

  for (unsigned run = 2 * tile_size; run <= n; run *= 2) {
    for (unsigned gap = run / 2; gap >= tile_size; gap /= 2)
      cuke::launch(grid, [&](cuke::thread t) {
        const unsigned pair = t.block_idx.x * threads + t.thread_idx.x;
        order_pair(out.data(), pair, gap, (pair & run / 2) == 0);
      });
    cuke::launch(grid, [&](cuke::thread t) {
      const auto tile = t.shared<int, tile_size>();
      const unsigned me = t.thread_idx.x, i = t.block_idx.x * tile_size + me;
      tile[me] = out[i];
      tile[me + threads] = out[i + threads];
      t.sync();
      merge_tile(t, tile, run, threads);
      out[i] = tile[me];
      out[i + threads] = tile[me + threads];
    });
  }
}

int main() {
  std::vector<int> in(2048), out(in.size());
  for (int &each : in)
    each = static_cast<int>(1e6F * next_random());
  print_time([&] { bitonic_sort(in, out); });
  print_checksum(out);
}
