// Checked mode names each fault with its line, block and thread, and lets
// right programs be.
// RUN: %sim_cxx %cuke_include -O1 -fplugin-arg-cuke-checked %s -o %t
// RUN: %t none | FileCheck %s --check-prefix=NONE
// RUN: env CUKE_DEVICE=sim %t none | FileCheck %s --check-prefix=NONE
// DEFINE: %{fault} =
// DEFINE: %{check} = not --crash %t %{fault} 2>&1 | FileCheck %s --check-prefix=%{fault}
// REDEFINE: %{fault} = SPAN
// RUN: %{check}
// RUN: env CUKE_DEVICE=sim %{check}
// REDEFINE: %{fault} = VECTOR
// RUN: %{check}
// REDEFINE: %{fault} = LOCAL
// RUN: %{check}
// REDEFINE: %{fault} = AXIS
// RUN: %{check}
// REDEFINE: %{fault} = TILE
// RUN: %{check}
// REDEFINE: %{fault} = DYNAMIC
// RUN: %{check}
// REDEFINE: %{fault} = BRANCH
// RUN: %{check}
// REDEFINE: %{fault} = LOOP
// RUN: %{check}
// REDEFINE: %{fault} = LATE_READ
// RUN: %{check}
// REDEFINE: %{fault} = LATE_WRITE
// RUN: %{check}
// REDEFINE: %{fault} = WARPS
// RUN: %{check}
// REDEFINE: %{fault} = UNSET
// RUN: %{check}
// GPU-BUNDLE: no
// clang-format off
#include <cuke/cuke.h>

#include <cstdio>
#include <string_view>
#include <vector>

using cuke::thread;

[[cuke::kernel]] void past_span(std::span<int> x) {
  cuke::launch(cuke::grid::covering(x.size(), 32), [&](thread t) {
    // SPAN: checked.cpp:[[@LINE+1]]: cuke: block (3, 0, 0), thread (4, 0, 0): out of bounds: it uses element 100 of 'x', which has 100
    x[t.global_x()] = 1;
  });
}

[[cuke::kernel]] void past_vector(std::vector<int> &x) {
  cuke::launch({1, 101}, [&](thread t) {
    // VECTOR: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (100, 0, 0): out of bounds: it uses element 100 of 'x', which has 100
    x[t.thread_idx.x] = 1;
  });
}

[[cuke::kernel]] void before_local(std::span<int> x) {
  cuke::launch({1, 4}, [&](thread t) {
    int own[4] = {x[0], x[1], x[2], x[3]};
    // LOCAL: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (3, 0, 0): out of bounds: it uses element -1 of 'own', which has 4
    x[4 + t.thread_idx.x] = own[2 - int(t.thread_idx.x)];
  });
}

[[cuke::kernel]] void past_axis(cuke::view<int, 2> x) {
  cuke::launch({1, {11, 2}}, [&](thread t) {
    // AXIS: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (10, 0, 0): out of bounds: the index is 10, and the extent 10
    x(t.thread_idx.y, t.thread_idx.x) = 1;
  });
}

[[cuke::kernel]] void past_tile(std::span<int> x) {
  cuke::launch({1, {4, 4}}, [&](thread t) {
    auto tile = t.shared<int, 4, 4>();
    // TILE: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (3, 0, 0): out of bounds: the index is 4, and the extent 4
    tile[t.thread_idx.y][t.thread_idx.x + 1] = x[0];
  });
}

[[cuke::kernel]] void past_dynamic(std::span<int> x, unsigned count) {
  cuke::launch({1, 8, count * sizeof(int)}, [&](thread t) {
    auto part = t.dynamic_shared<int>();
    // DYNAMIC: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (6, 0, 0): out of bounds: it uses element 6 of 'part', which has 6
    part[t.thread_idx.x] = x[0];
  });
}

[[cuke::kernel]] void barrier_in_branch(std::span<int> x) {
  cuke::launch({2, 64}, [&](thread t) {
    if (t.global_x() < x.size())
      // BRANCH: checked.cpp:[[@LINE+1]]: cuke: block (1, 0, 0), thread (0, 0, 0): it waits at a barrier that thread (36, 0, 0) does not reach
      t.sync();
  });
}

[[cuke::kernel]] void barrier_in_loop(std::span<int> x) {
  cuke::launch({1, 64}, [&](thread t) {
    for (unsigned i = t.thread_idx.x; i < x.size(); i += 64) {
      x[i] = 1;
      // LOOP: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (0, 0, 0): it waits at a barrier that thread (36, 0, 0) does not reach
      t.sync();
    }
  });
}

[[cuke::kernel]] void late_read(std::span<int> x) {
  cuke::launch({1, 64}, [&](thread t) {
    auto part = t.shared<int, 64>();
    const unsigned me = t.thread_idx.x;
    part[me] = x[me];
    // LATE_READ: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (1, 0, 0): race: it reads an element of 'part' that thread (0, 0, 0) writes at {{.*}}checked.cpp:[[@LINE-1]], with no barrier between
    x[me] = me > 0 ? part[me - 1] : 0;
  });
}

[[cuke::kernel]] void late_write(std::span<int> x) {
  cuke::launch({1, 64}, [&](thread t) {
    auto part = t.shared<int, 64>();
    const unsigned me = t.thread_idx.x;
    part[me] = x[me];
    t.sync();
    x[me] = part[(me + 1) % 64];
    // LATE_WRITE: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (1, 0, 0): race: it writes an element of 'part' that thread (0, 0, 0) reads at {{.*}}checked.cpp:[[@LINE-1]],
    part[me] = 0;
  });
}

// A warp's barrier orders the lanes of one warp, and no others.
[[cuke::kernel]] void within_warp(std::span<int> x, unsigned partner) {
  cuke::launch({1, 64}, [&](thread t) {
    auto part = t.shared<int, 64>();
    const unsigned me = t.thread_idx.x;
    part[me] = int(me);
    t.sync_warp();
    // WARPS: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (0, 0, 0): race: it reads an element of 'part' that thread (32, 0, 0) writes
    x[me] = part[me ^ partner];
  });
}

[[cuke::kernel]] int count_odd(std::span<const int> x, unsigned cleared) {
  int total = 0;
  cuke::launch({2, 32}, [&](thread t) {
    auto counts = t.shared<int, 2>();
    if (t.thread_idx.x < cleared)
      counts[t.thread_idx.x] = 0;
    t.sync();
    // UNSET: checked.cpp:[[@LINE+1]]: cuke: block (0, 0, 0), thread (0, 0, 0): it updates byte 4 of 'counts', which no thread has set
    ++std::atomic_ref(counts[x[t.global_x()] % 2]);
    t.sync();
    if (t.thread_idx.x == 0)
      std::atomic_ref(total) += counts[1];
  });
  return total;
}

int main(int, char **argv) {
  const std::string_view fault = argv[1];
  std::vector<int> x(100);
  x.reserve(200);
  within_warp(x, fault == "WARPS" ? 32 : 1);
  // NONE: 1 62 32
  std::printf("%d %d %d\n", x[0], x[63], count_odd(x, fault == "UNSET" ? 1 : 2));
  if (fault == "SPAN") past_span(x);
  if (fault == "VECTOR") past_vector(x);
  if (fault == "LOCAL") before_local(x);
  if (fault == "AXIS") past_axis(cuke::view<int, 2>(x, 10, 10));
  if (fault == "TILE") past_tile(x);
  if (fault == "DYNAMIC") past_dynamic(x, 6);
  if (fault == "BRANCH") barrier_in_branch(x);
  if (fault == "LOOP") barrier_in_loop(x);
  if (fault == "LATE_READ") late_read(x);
  if (fault == "LATE_WRITE") late_write(x);
}
