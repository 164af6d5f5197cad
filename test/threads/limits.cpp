// A launch past a limit throws the same error on every device, before it has
// any effect. An empty grid does nothing.
// RUN: %right_everywhere
// RUN: FileCheck %s < %t.want
//
// RUN: cuke-rewrite --targets=sim %s -o %t.cpp -- -std=c++20 %cuke_include
// RUN: %gxx -O1 %cuke_include %t.cpp %cuke_link -o %t.gcc
// RUN: env CUKE_DEVICE=cpu %t.gcc | diff %t.want -
// RUN: env CUKE_DEVICE=sim CUKE_TRACE=1 %t.gcc 2> %t.trace | diff %t.want -
// RUN: %python %S/Inputs/check_trace.py %s sim < %t.trace
#include "Inputs/check.h"

[[cuke::kernel]] void count_threads(grid shape, int &count) {
  launch(shape, [&](thread t) {
    const int lanes = t.warp_sum(1);
    if (t.lane() == 0)
      std::atomic_ref(count) += lanes;
  });
}

[[cuke::kernel]] void clear(int n, int *x) {
  launch(grid::covering(n), [&](thread t) {
    if (int(t.global_x()) < n)
      x[t.global_x()] = 0;
  });
}

template <size_t Fixed>
[[cuke::kernel]] void use_shared(size_t dynamic_bytes, int &result) {
  launch(grid{1, 2, dynamic_bytes}, [&](thread t) {
    auto fixed = t.shared<int, Fixed>();
    const span<int> dynamic = t.dynamic_shared<int>();
    if (t.thread_idx.x == 0) {
      fixed[Fixed - 1] = 40;
      dynamic.back() = 2;
    }
    t.sync();
    if (t.thread_idx.x == 1)
      result = fixed[Fixed - 1] + dynamic.back();
  });
}

// The launches before the one that throws have their effect.
[[cuke::kernel]] void growing(span<int> x) {
  for (int threads = 256; threads < 9999; threads *= 2)
    launch(grid{1, threads}, [&](thread t) { ++x[t.thread_idx.x]; });
}

void check_empty() {
  int count = 0;
  on_host([&] {
    count_threads({0, 32}, count);
    count_threads({{4, 0, 2}, 32}, count);
    count_threads({4, {8, 8, 0}}, count);
    count_threads({0, 5000}, count);
    clear(0, nullptr);
    clear(-3, nullptr);
  });
  // CHECK-NOT: invalid_argument
  // CHECK: empty grids
  expect("empty grids", count == 0);
  clear(1, &++count);
  expect("one element", count == 0);
}

void check_threads() {
  int count = 0;
  const auto refuse = [&](grid shape) {
    on_host([&] { count_threads(shape, count); });
  };
  // CHECK: invalid_argument: cuke: launch: a block has 1025 threads, but may have 1024
  refuse({1, 1025});
  // CHECK-NEXT: a block has 1056 threads, but may have 1024
  refuse({1, {32, 11, 3}});
  // CHECK-NEXT: a block has 65 threads along z, but may have 64
  refuse({1, {1, 1, 65}});
  // CHECK-NEXT: a block has {{[0-9]+}} threads, but may have 1024
  refuse({1, {65536, 65536}});
  // CHECK-NEXT: a grid has 4294967295 blocks along x, but may have 2147483647
  refuse({-1, 32});
  // CHECK-NEXT: a grid has 4294967295 blocks along x, but may have 2147483647
  refuse(grid::covering({-1, 5}, {16, 16}));
  // CHECK-NEXT: a grid has 4294967295 blocks along x, but may have 2147483647
  refuse(grid::covering({1LL << 33, 5}, {16, 16}));
  // CHECK-NEXT: a grid has 65536 blocks along y, but may have 65535
  refuse({{1, 65536}, 32});
  // CHECK-NEXT: a grid has 70000 blocks along z, but may have 65535
  refuse({{1, 1, 70000}, 32});
  expect("refused grids", count == 0);
  count_threads({2, {4, 4, 64}}, count);
  expect("at the limit", count == 2048);

  vector<int> x(2048);
  // CHECK: a block has 2048 threads, but may have 1024
  on_host([&] { growing(x); });
  expect("earlier launches", x,
         [](int i) { return (i < 256) + (i < 512) + (i < 1024); });
}

void check_shared() {
  int result = 0;
  // CHECK: invalid_argument: cuke: launch: a block has 49156 bytes of shared memory, but may have 49152
  on_host([&] { use_shared<8192>(49156, result); });
  // CHECK-NEXT: a block has 49168 bytes of shared memory, but may have 49152
  on_host([&] { use_shared<8192>(16400, result); });
  // CHECK-NEXT: a block has 65552 bytes of shared memory, but may have 49152
  on_host([&] { use_shared<16384>(16, result); });
  expect("refused memory", result == 0);
  use_shared<8192>(16384, result);
  expect("all the memory", result == 42);
}

int main() {
  check_empty();
  check_threads();
  check_shared();
}
