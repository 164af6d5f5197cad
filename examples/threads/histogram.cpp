// Atomics, and a loop that strides over the grid: how often each byte occurs.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so histogram.cpp -lcuke_rt
//
// Each block counts in shared memory, where atomics are cheap, and adds to the
// result only once for each bin. CUDA's atomicAdd is a relaxed fetch_add.
#include "../measure.h"
#include <atomic>
#include <cuke/cuke.h>

constexpr unsigned bins = 256, bytes_per_block = 32 * bins;

// Adds to `counts`.
[[cuke::kernel]] void histogram(std::span<const unsigned char> bytes,
                                std::span<unsigned> counts) {
  const unsigned n = bytes.size();
  const unsigned blocks = (n + bytes_per_block - 1) / bytes_per_block;
  cuke::launch({blocks, bins}, [&](cuke::thread t) {
    const auto own = t.shared<unsigned, bins>();
    const unsigned me = t.thread_idx.x, stride = t.grid_dim.x * bins;
    own[me] = 0;
    t.sync();
    for (unsigned i = t.block_idx.x * bins + me; i < n; i += stride)
      std::atomic_ref(own[bytes[i]]).fetch_add(1, std::memory_order_relaxed);
    t.sync();
    std::atomic_ref(counts[me]).fetch_add(own[me], std::memory_order_relaxed);
  });
}

int main() {
  std::vector<unsigned char> bytes(200'000);
  for (unsigned char &each : bytes)
    each = static_cast<unsigned char>(bins * next_random());
  std::vector<unsigned> counts(bins);
  print_time([&] { histogram(bytes, counts); });
  print_checksum(counts);
}
