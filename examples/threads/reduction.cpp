// Shared memory and barriers: a sum, as a tree within each block.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so reduction.cpp -lcuke_rt
//
// t.shared is CUDA's __shared__, t.sync its __syncthreads, and std::atomic_ref
// its atomicAdd. On the CPU, cuke cuts the body at each barrier, and makes each
// piece a loop over the block's threads.
#include "../measure.h"
#include <atomic>
#include <cuke/cuke.h>

constexpr unsigned threads = 256;

[[cuke::kernel]] int reduction(std::span<const int> x) {
  const unsigned n = x.size(), blocks = (n + 2 * threads - 1) / (2 * threads);
  int sum = 0;
  cuke::launch({blocks, threads}, [&](cuke::thread t) {
    const auto parts = t.shared<int, threads>();
    const unsigned me = t.thread_idx.x, i = t.block_idx.x * 2 * threads + me;
    parts[me] = (i < n ? x[i] : 0) + (i + threads < n ? x[i + threads] : 0);
    for (unsigned half = threads / 2; half > 0; half /= 2) {
      t.sync();
      if (me < half)
        parts[me] += parts[me + half];
    }
    if (me == 0)
      std::atomic_ref(sum).fetch_add(parts[0], std::memory_order_relaxed);
  });
  return sum;
}

int main() {
  std::vector<int> x(30'000), sum(1);
  for (int &each : x)
    each = static_cast<int>(100 * next_random());
  print_time([&] { sum[0] = reduction(x); });
  print_checksum(sum);
}
