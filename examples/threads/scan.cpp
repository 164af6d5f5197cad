// Several launches, and barriers in a helper: the running totals of an array.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so scan.cpp -lcuke_rt
//
// Blocks cannot wait for each other, so the end of a launch is the barrier
// between them. On a GPU, the arrays stay there from the first to the last.
#include "../measure.h"
#include <cuke/cuke.h>

constexpr unsigned threads = 256;

// The sum of the values of this thread and those before it in its block, which
// is also left in `sums`. Each step doubles how far back a sum reaches.
int scan_block(const cuke::thread &t, int *sums, int value) {
  const unsigned me = t.thread_idx.x;
  sums[me] = value;
  for (unsigned reach = 1; reach < threads; reach *= 2) {
    t.sync();
    if (me >= reach)
      value += sums[me - reach];
    t.sync();
    sums[me] = value;
  }
  return value;
}

// `totals` is room for a number for each block.
[[cuke::kernel]] void scan(std::span<const int> x, std::span<int> y,
                           std::span<int> totals) {
  const unsigned n = x.size(), blocks = (n + threads - 1) / threads;
  cuke::launch({blocks, threads}, [&](cuke::thread t) {
    const auto sums = t.shared<int, threads>();
    const unsigned i = t.block_idx.x * threads + t.thread_idx.x;
    const int sum = scan_block(t, sums, i < n ? x[i] : 0);
    if (i < n)
      y[i] = sum;
    if (t.thread_idx.x == threads - 1)
      totals[t.block_idx.x] = sum;
  });

  // One block turns each total into the sum of those before it.
  cuke::launch({1, threads}, [&](cuke::thread t) {
    const auto sums = t.shared<int, threads>();
    int carry = 0;
    for (unsigned first = 0; first < blocks; first += threads) {
      const unsigned i = first + t.thread_idx.x;
      const int own = i < blocks ? totals[i] : 0;
      const int sum = scan_block(t, sums, own);
      if (i < blocks)
        totals[i] = carry + sum - own;
      t.sync();
      carry += sums[threads - 1];
      t.sync();
    }
  });

  cuke::launch({blocks, threads}, [&](cuke::thread t) {
    const unsigned i = t.block_idx.x * threads + t.thread_idx.x;
    if (i < n)
      y[i] += totals[t.block_idx.x];
  });
}

int main() {
  std::vector<int> x(8'000), y(x.size()), totals(x.size() / threads + 1);
  for (int &each : x)
    each = static_cast<int>(100 * next_random());
  print_time([&] { scan(x, y, totals); });
  print_checksum(y);
}
