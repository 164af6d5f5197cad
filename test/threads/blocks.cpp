// The threads of a block work together: shared memory, barriers and atomics.
// RUN: %right_everywhere
#include "Inputs/check.h"

// Any number of threads, each of which gets the sum.
int block_sum(const thread &t, int *part, int own) {
  const unsigned me = t.thread_rank();
  part[me] = own;
  for (unsigned left = t.block_dim.size(); left > 1; left = (left + 1) / 2) {
    t.sync();
    if (me < left / 2)
      part[me] += part[me + (left + 1) / 2];
  }
  t.sync();
  const int sum = part[0];
  t.sync();
  return sum;
}

// Both calls of the helper use the same memory.
[[cuke::kernel]] void moments(dim3 threads, span<const int> x, span<int> y) {
  const size_t size = threads.size();
  launch(grid{x.size() / size, threads, size * sizeof(int)}, [&](thread t) {
    int *const part = t.dynamic_shared<int>().data();
    const size_t i = t.block_idx.x * size + t.thread_rank();
    const int sum = block_sum(t, part, x[i]);
    y[i] = block_sum(t, part, x[i] * x[i]) - sum * x[i];
  });
}

void check_moments(const char *what, dim3 threads) {
  const int size = threads.size();
  const auto x = numbers(3 * size);
  vector<int> y(x.size());
  moments(threads, x, y);
  expect(what, y, [&](int i) {
    const int *own = &x[i - i % size];
    return total(size, [&](int k) { return own[k] * (own[k] - x[i]); });
  });
}

[[cuke::kernel]] void scan_by_swaps(span<int> x) {
  launch(grid{x.size() / 100, 100}, [&](thread t) {
    int *from = t.shared<int, 100>();
    int *to = t.shared<int, 100>();
    const unsigned me = t.thread_idx.x;
    from[me] = x[t.global_x()];
    for (unsigned gap = 1; gap < 100; gap *= 2) {
      t.sync();
      to[me] = from[me] + (me >= gap ? from[me - gap] : 0);
      std::swap(from, to);
    }
    x[t.global_x()] = from[me];
  });
}

[[cuke::kernel]] void transpose(int rows, int columns, const float *from,
                                float *to) {
  launch(grid{{(columns + 15) / 16, (rows + 15) / 16}, {16, 4}}, [&](thread t) {
    auto tile = t.shared<float, 16, 17>();
    const int x = t.thread_idx.x, top = t.block_idx.y * 16,
              left = t.block_idx.x * 16;
    for (int y = t.thread_idx.y; y < 16; y += 4)
      if (top + y < rows && left + x < columns)
        tile[y][x] = from[(top + y) * columns + left + x];
    t.sync();
    for (int y = t.thread_idx.y; y < 16; y += 4)
      if (left + y < columns && top + x < rows)
        to[(left + y) * rows + top + x] = tile(x, y);
  });
}

struct alignas(16) header {
  double scale;
  int first;
};

// A scalar, a struct and a cube, beside memory that two types use in turn.
[[cuke::kernel]] void kinds_of_memory(span<double> y) {
  launch(grid{2, {2, 3, 4}, 24 * sizeof(double)}, [&](thread t) {
    auto letter = t.shared<char>();
    auto head = t.shared<header>();
    auto cube = t.shared<short, 2, 3, 4>();
    const auto [i, j, k] = t.thread_idx;
    const unsigned me = t.thread_rank();
    if (me == 23) {
      *letter = 'a';
      *head = {0.5, int(t.block_idx.x) * 1000};
    }
    cube[i][j][k] = me;
    t.dynamic_shared<int>()[me] = 100 * me;
    t.sync();
    const int next = t.dynamic_shared<int>()[(me + 1) % 24];
    t.sync();
    const span<double> reals = t.dynamic_shared<double>();
    reals[me] = next + head->scale;
    t.sync();
    y[t.block_idx.x * 24 + me] = reals[reals.size() - 1 - me] + head->first +
                                 *letter + cube(1 - i, 2 - j, 3 - k);
  });
}

// Threads that have ended hold up no barrier.
[[cuke::kernel]] void reverse_pieces(span<int> x) {
  launch(grid{x.size() / 48 + 2, 48}, [&](thread t) {
    auto piece = t.shared<int, 48>();
    if (t.global_x() >= x.size())
      return;
    const int me = t.thread_idx.x,
              count = std::min<size_t>(48, x.size() - t.block_idx.x * 48);
    piece[me] = x[t.global_x()];
    t.sync();
    x[t.global_x()] = piece[count - 1 - me];
  });
}

[[cuke::kernel]] void leave_in_turn(span<const int> x, span<int> sums) {
  launch(grid{sums.size(), 128}, [&](thread t) {
    auto part = t.shared<int, 128>();
    const unsigned me = t.thread_idx.x;
    part[me] = x[t.global_x()];
    for (unsigned half = 64; half > 0; half /= 2) {
      t.sync();
      if (me >= half)
        return;
      part[me] += part[me + half];
    }
    sums[t.block_idx.x] = part[0];
  });
}

// Data decides how many barriers a block meets, and they order global memory.
[[cuke::kernel]] void sort_pieces(span<int> x) {
  launch(grid{x.size() / 42, 21}, [&](thread t) {
    auto changed = t.shared<int>();
    const span<int> own = x.subspan(t.block_idx.x * 42, 42);
    while (true) {
      if (t.thread_idx.x == 0)
        *changed = 0;
      for (unsigned parity = 0; parity < 2; ++parity) {
        t.sync();
        const unsigned i = 2 * t.thread_idx.x + parity;
        if (i == 41 || own[i] <= own[i + 1])
          continue;
        std::swap(own[i], own[i + 1]);
        std::atomic_ref(*changed).store(1);
      }
      t.sync();
      if (!*changed)
        break;
      t.sync();
    }
  });
}

// Blocks take different branches, and a local array outlives the barriers.
[[cuke::kernel]] void branches(span<int> y) {
  launch(grid{4, 40}, [&](thread t) {
    auto slot = t.shared<int, 40>();
    const int me = t.thread_idx.x;
    int kept[3] = {me, 2 * me, 3 * me};
    if (t.block_idx.x % 2 == 0) {
      slot[me] = me;
      t.sync();
      kept[me % 3] = slot[39 - me];
    } else {
      for (unsigned round = 0; round < t.block_idx.x; ++round) {
        slot[me] = kept[0];
        t.sync();
        kept[0] = slot[(me + 1) % 40];
        t.sync();
      }
    }
    y[t.global_x()] = kept[0] + kept[1] + kept[2];
  });
}

// A load before a barrier gives what was there then.
[[cuke::kernel]] void overwrite(span<int> x) {
  launch(grid{x.size() / 50, 50}, [&](thread t) {
    const unsigned start = t.block_idx.x * 50, me = t.thread_idx.x;
    const int first = x[start], own = x[start + me];
    t.sync();
    x[start + 49 - me] = 1000;
    t.sync();
    x[start + me] += 20 * first + own;
  });
}

int from_neighbour(const thread &t, int own) {
  auto slot = t.shared<int, 37>();
  slot[t.thread_idx.x] = own;
  t.sync();
  const int other = slot[t.thread_idx.x / 2];
  t.sync();
  return other;
}

// Some threads make one round more than the others, which have ended by then.
[[cuke::kernel]] void uneven_rounds(span<int> x) {
  launch(grid{2, 37}, [&](thread t) {
    for (size_t i = t.global_x(); i < x.size(); i += 2 * 37)
      x[i] = from_neighbour(t, from_neighbour(t, x[i]) + 1);
  });
}

// The next tile is fetched while this one is used.
[[cuke::kernel]] void prefetch(span<const int> x, span<int> y) {
  launch(grid{1, 24}, [&](thread t) {
    auto tiles = t.shared<int, 2, 24>();
    const size_t me = t.thread_idx.x, count = x.size() / 24;
    tiles[0][me] = x[me];
    int sum = 0;
    for (size_t k = 0; k < count; ++k) {
      t.sync();
      if (k + 1 < count)
        tiles[(k + 1) % 2][me] = x[(k + 1) * 24 + me];
      sum += tiles[k % 2][23 - me];
    }
    y[me] = sum;
  });
}

void check_memory() {
  auto x = numbers(300), want = x;
  for (int i = 0; i < 300; ++i)
    want[i] += i % 100 ? want[i - 1] : 0;
  scan_by_swaps(x);
  expect("swapped buffers", x, want);

  const auto a = numbers<float>(21 * 35);
  vector<float> b(a.size());
  transpose(21, 35, a.data(), b.data());
  expect("transpose", b, [&](int i) { return a[i % 21 * 35 + i / 21]; });

  vector<double> y(48);
  kinds_of_memory(y);
  expect("kinds of memory", y, [](int i) {
    const int block = i / 24, opposite = 23 - i % 24;
    return (opposite + 1) % 24 * 100 + 0.5 + block * 1000 + 'a' + opposite;
  });

  x = numbers(5 * 24);
  vector<int> sums(24);
  prefetch(x, sums);
  expect("prefetch", sums, [&](int i) {
    return total(5, [&](int k) { return x[k * 24 + 23 - i]; });
  });
}

void check_barriers() {
  auto x = numbers(131), want = x;
  for (int first = 0; first < 131; first += 48)
    std::reverse(&want[first], want.data() + std::min(first + 48, 131));
  reverse_pieces(x);
  expect("return before a barrier", x, want);

  x = numbers(3 * 128);
  vector<int> sums(3);
  leave_in_turn(x, sums);
  expect("return between barriers", sums, [&](int block) {
    return total(128, [&](int k) { return x[block * 128 + k]; });
  });

  x = numbers(3 * 42, 0, 999);
  std::sort(&x[42], &x[84]);
  want = x;
  for (int first = 0; first < 3 * 42; first += 42)
    std::sort(&want[first], &want[first] + 42);
  sort_pieces(x);
  expect("barriers until sorted", x, want);

  x = want = numbers(150);
  overwrite(x);
  expect("loads before a barrier", x,
         [&](int i) { return 1000 + 20 * want[i - i % 50] + want[i]; });

  x = want = numbers(200);
  uneven_rounds(x);
  expect("uneven rounds", x,
         [&](int i) { return want[i - i % 37 + i % 37 / 4] + 1; });

  x.resize(160);
  branches(x);
  expect("barriers in branches", x, [](int i) {
    const int block = i / 40, me = i % 40;
    return block % 2 ? (me + block) % 40 + 5 * me
                     : 6 * me - (me % 3 + 1) * me + 39 - me;
  });
}

// Each update gives the old value.
template <class T> [[cuke::kernel]] void updates(span<T> places, span<T> old) {
  launch(grid{1, places.size()}, [&](thread t) {
    T &place = places[t.thread_idx.x], *seen = &old[t.thread_idx.x * 12];
    const std::atomic_ref<T> target(place);
    target.store(12);
    seen[0] = target.load();
    seen[1] = target.exchange(20);
    seen[2] = target.fetch_add(7);
    seen[3] = target.fetch_sub(2, std::memory_order_relaxed);
    seen[4] = cuke::atomic_min(place, 9);
    seen[5] = cuke::atomic_max(place, 14);
    T expected = 3;
    seen[6] = target.compare_exchange_strong(expected, 99);
    seen[7] = expected;
    while (!target.compare_exchange_weak(expected, 30)) {
    }
    seen[8] = expected;
    if constexpr (std::integral<T>) {
      seen[9] = target.fetch_and(27);
      seen[10] = target.fetch_or(5);
      seen[11] = target.fetch_xor(9);
    }
  });
}

template <class T> void check_updates(const char *what) {
  vector<T> places(3), old(36);
  updates<T>(places, old);
  const int want[] = {12, 12, 20, 27, 25, 9, 0, 14, 14, 30, 26, 31};
  constexpr bool whole = std::integral<T>;
  expect(what, old,
         [&](int i) { return whole || i % 12 < 9 ? want[i % 12] : 0; });
  expect(what, places, [](int) { return whole ? 22 : 30; });
}

struct summary {
  long sum;
  float real_sum, least;
  double most;
  int lowest;
  unsigned bits, product;
};

[[cuke::kernel]] void contend(span<const int> x, summary &all) {
  launch(grid::covering(x.size(), 70), [&](thread t) {
    if (t.global_x() >= x.size())
      return;
    const int own = x[t.global_x()];
    std::atomic_ref(all.sum) += own;
    std::atomic_ref(all.real_sum).fetch_add(own / 4.0F);
    cuke::atomic_min(all.least, own);
    cuke::atomic_max(all.most, own);
    cuke::atomic_min(all.lowest, own);
    std::atomic_ref(all.bits) ^= own;
    const std::atomic_ref product(all.product);
    unsigned old = product.load();
    while (!product.compare_exchange_weak(old, old * (own | 1))) {
    }
  });
}

[[cuke::kernel]] void histogram(span<const std::uint8_t> x,
                                span<unsigned> bins) {
  launch(grid{5, 48}, [&](thread t) {
    auto own = t.shared<unsigned, 64>();
    for (unsigned k = t.thread_idx.x; k < 64; k += 48)
      own[k] = 0;
    t.sync();
    for (size_t i = t.global_x(); i < x.size(); i += 5 * 48)
      ++std::atomic_ref(own[x[i]]);
    t.sync();
    for (unsigned k = t.thread_idx.x; k < 64; k += 48)
      std::atomic_ref(bins[k]) += own[k];
  });
}

[[cuke::kernel]] int keep_positive(span<const int> x, span<int> kept) {
  int count = 0;
  launch(grid::covering(x.size()), [&](thread t) {
    if (t.global_x() < x.size() && x[t.global_x()] > 0)
      kept[std::atomic_ref(count)++] = x[t.global_x()];
  });
  return count;
}

void check_atomics() {
  check_updates<int>("atomic int");
  check_updates<unsigned long>("atomic unsigned long");
  check_updates<float>("atomic float");
  check_updates<double>("atomic double");

  // Enough for the CPU's threads to meet.
  const auto x = numbers(20'001, -200, 200);
  summary got{.product = 1}, want = got;
  contend(x, got);
  for (const int own : x) {
    want.sum += own;
    want.bits ^= own;
    want.product *= own | 1;
  }
  const auto [least, most] = std::ranges::minmax(x);
  expect("contended sums", got.sum == want.sum && got.real_sum * 4 == want.sum);
  expect("contended extremes",
         got.least == least && got.most == most && got.lowest == least);
  expect("contended bits",
         got.bits == want.bits && got.product == want.product);

  const auto bytes = numbers<std::uint8_t>(3000, 0, 63);
  vector<unsigned> bins(64);
  histogram(bytes, bins);
  expect("histogram", bins,
         [&](int k) { return std::ranges::count(bytes, k); });

  vector<int> kept(x.size()), positive = x;
  kept.resize(keep_positive(x, kept));
  std::erase_if(positive, [](int own) { return own <= 0; });
  std::ranges::sort(kept);
  std::ranges::sort(positive);
  expect("tickets", kept, positive);
}

// What a lock guards is the same address in every thread, yet not one value.
[[cuke::kernel]] void under_lock(int &lock, int &total, int rounds) {
  launch(grid{5, 64}, [&](thread t) {
    const std::atomic_ref taken(lock);
    while (taken.exchange(1, std::memory_order_acquire)) {
    }
    for (int left = rounds; left > 0; left /= 2)
      total += 1;
    total += int(t.thread_idx.x);
    taken.store(0, std::memory_order_release);
  });
}

void check_lock() {
  int lock = 0, total = 0;
  under_lock(lock, total, 5);
  expect("a lock", total == 5 * (64 * 3 + 63 * 32) && lock == 0);
}

template <int which> int &slot(const thread &t) { return *t.shared<int>(); }

[[cuke::kernel]] void one_for_each_instance(span<int> y) {
  launch(grid{1, 1}, [&](thread t) {
    slot<0>(t) = 1;
    slot<1>(t) = 2;
    y[0] = 10 * slot<0>(t) + slot<1>(t);
  });
}

// On a GPU, lanes that have returned would vote while the others wait for them.
[[cuke::kernel]] void return_in_loop(span<int> y, unsigned count) {
  launch(grid{1, 32}, [&](thread t) {
    for (unsigned left = count; left >= 8; left /= 2) {
      if (t.thread_idx.x >= left)
        return;
      t.sync();
    }
    y[t.thread_idx.x] = t.warp_sum(1);
  });
}

void check_leaving_and_instances() {
  vector<int> y(32);
  on_host([&] { return_in_loop(y, 16); });
  expect("a return in a loop", y, [](int i) { return i < 8 ? 8 : 0; });
  one_for_each_instance(y);
  expect("an array for each instance", y[0] == 12);
}

int main() {
  check_moments("a block of 1", 1);
  check_moments("a block of 77", 77);
  check_moments("a block of 1024", 1024);
  check_moments("a block of 9 by 5", {9, 5});
  check_moments("a block of 3 by 7 by 4", {3, 7, 4});
  check_memory();
  check_barriers();
  check_atomics();
  check_lock();
  check_leaving_and_instances();
}
