// Warp operations, barriers and fragments where the threads of a block part,
// which OpenCL's barriers do not allow.
// RUN: %same_on_opencl
#include "Inputs/digest.h"
#include <atomic>
#include <cassert>
#include <cuke/cuke.h>

using cuke::thread;
using std::span;

// The last warp is not whole, and only the first takes the branch.
[[cuke::kernel]] void block_sums(span<const float> x, span<float> sums) {
  cuke::launch({sums.size(), 80}, [&](thread t) {
    auto of_warp = t.shared<float, 3>();
    const float sum = t.warp_sum(t.global_x() < x.size() ? x[t.global_x()] : 0);
    if (t.lane() == 0)
      of_warp[t.warp()] = sum;
    t.sync();
    if (t.warp() == 0 && t.lane() < 3) {
      const float whole = t.warp_sum(of_warp[t.lane()]);
      if (t.warp_elect())
        sums[t.block_idx.x] = whole;
    }
  });
}

// Each warp has trip counts of its own, and branches of its own within.
[[cuke::kernel]] void rounds(span<const int> x, span<long> out) {
  cuke::launch({2, 96}, [&](thread t) {
    long mine = x[t.global_x()];
    for (unsigned round = 0; round < t.warp() + t.block_idx.x; ++round) {
      if ((t.warp() + round) % 2)
        mine += t.warp_max(mine);
      else
        mine -= t.warp_ballot(mine % 4 == 0) % 7;
      mine += t.shuffle_xor(mine, 1 << round);
    }
    while (t.warp_any(mine > 40))
      mine = t.shuffle_down(mine, 3) / 2;
    out[t.global_x()] = mine;
  });
}

// Threads end ahead of a loop with barriers, and keep an array of their own.
[[cuke::kernel]] void early_return(span<int> x) {
  cuke::launch({1, 64, 64 * sizeof(int)}, [&](thread t) {
    const unsigned me = t.thread_idx.x, n = x.size();
    if (me >= n)
      return;
    const span<int> ring = t.dynamic_shared<int>();
    int history[5] = {x[me]};
    for (unsigned step = 1; step < n % 5 + 1; ++step) {
      ring[me] = history[step - 1];
      t.sync();
      assert(ring[me] >= 0);
      history[step] = ring[(me + 1) % n] + ring[me];
      t.sync();
    }
    x[me] = history[x[me] % (n % 5 + 1)];
  });
}

[[cuke::kernel]] void atomics(span<const float> x, span<double> total,
                              span<long> most) {
  cuke::launch(cuke::grid::covering(x.size(), 64), [&](thread t) {
    auto part = t.shared<float>();
    if (t.thread_idx.x == 0)
      *part = 0;
    t.sync();
    if (t.global_x() < x.size()) {
      std::atomic_ref(*part).fetch_add(x[t.global_x()]);
      cuke::atomic_max(most[0], long(x[t.global_x()]) << 33);
    }
    t.sync();
    if (t.thread_idx.x == 0)
      std::atomic_ref(total[0]).fetch_add(*part);
  });
}

[[cuke::kernel]] void second_warp_multiplies(span<const cuke::half> x,
                                             span<float> product) {
  cuke::launch({1, 64}, [&](thread t) {
    if (t.warp() != 1)
      return;
    cuke::matrix_a<cuke::half> a;
    cuke::matrix_b<cuke::half> b;
    cuke::accumulator sums;
    a.load(t, x.data(), 16);
    b.load(t, x.data() + 256, 16);
    sums.fill(1);
    sums.multiply_add(t, a, b);
    sums.store(t, product.data(), 16);
  });
}

// PoCL needs help with blocks this small, and with this subscript.
[[cuke::kernel]] void pitfalls(unsigned threads, span<unsigned> x) {
  cuke::launch({1, threads}, [&](thread t) {
    unsigned mine = x[t.thread_idx.x];
    for (unsigned round = 0; round < t.warp() % 3; ++round)
      mine += t.shuffle_down(mine, 3);
    t.sync();
    x[t.thread_idx.x] = mine;
  });
  cuke::launch({1, 64}, [&](thread t) {
    auto copy = t.shared<unsigned, 128>();
    copy[t.thread_idx.x] = x[t.thread_idx.x];
    t.sync();
    x[t.thread_idx.x] = copy[t.thread_idx.x * 3 % 64];
  });
}

int main() {
  for (const unsigned threads : {1, 2, 64}) {
    auto x = numbers<unsigned>(64);
    pitfalls(threads, x);
    show("pitfalls", x);
  }

  std::vector<float> sums(3), product(256);
  block_sums(numbers<float>(200), sums);
  show("block_sums", sums);

  std::vector<long> out(192), most(1);
  rounds(numbers<int>(192), out);
  show("rounds", out);

  for (const int n : {1, 44, 63}) {
    auto x = numbers<int>(n);
    early_return(x);
    show("early_return", x);
  }

  std::vector<double> total(1);
  atomics(numbers<float>(150), total, most);
  std::printf("%g %ld\n", total[0], most[0]);

  second_warp_multiplies(numbers<cuke::half>(512), product);
  show("product", product);
}
