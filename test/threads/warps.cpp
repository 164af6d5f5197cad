// A warp's operation involves the lanes that reach it, whichever those are.
// RUN: %right_everywhere
#include "Inputs/check.h"
#include <bit>

// The ranks of the threads that meet `rank`, of those for which `active` holds.
vector<int> partners(int rank, int threads, const auto &active) {
  vector<int> ranks;
  const int first = rank - rank % 32;
  for (int other = first; other < std::min(first + 32, threads); ++other)
    if (active(other))
      ranks.push_back(other);
  return ranks;
}

// The names are in the order in which `operate` stores the results.
constexpr std::array names = {"sum",
                              "product",
                              "min",
                              "max",
                              "inclusive sum",
                              "exclusive sum",
                              "inclusive product",
                              "exclusive product",
                              "all",
                              "any",
                              "ballot",
                              "elect",
                              "broadcast",
                              "shuffle",
                              "shuffle up",
                              "shuffle down",
                              "shuffle xor",
                              "too far"};
using results = std::array<long, names.size()>;

// Products of 32 of these fit.
int factor_of(int x) { return x % 3 == 0 ? 2 : x % 2 ? -1 : 1; }

results operate(const thread &t, int x) {
  const long factor = factor_of(x);
  return {t.warp_sum(x),
          t.warp_product(factor),
          t.warp_min(x),
          t.warp_max(x),
          t.warp_inclusive_sum(x),
          t.warp_exclusive_sum(x),
          t.warp_inclusive_product(factor),
          t.warp_exclusive_product(factor),
          t.warp_all(x > -95),
          t.warp_any(x > 95),
          t.warp_ballot(x > 0),
          t.warp_elect(),
          t.shuffle(x, 2),
          t.shuffle(x, x + 100),
          t.shuffle_up(x, 3),
          t.shuffle_down(x, 5),
          t.shuffle_xor(x, 9),
          t.shuffle_down(x, 32)};
}

results by_loops(int me, const vector<int> &ranks, const int *x) {
  long sum = 0, product = 1, sum_before = 0, product_before = 1, ballot = 0;
  int least = x[me], most = x[me];
  for (const int other : ranks) {
    if (other == me)
      sum_before = sum, product_before = product;
    sum += x[other];
    product *= factor_of(x[other]);
    least = std::min(least, x[other]);
    most = std::max(most, x[other]);
    ballot |= long(x[other] > 0) << other % 32;
  }
  const int lane = me % 32;
  const auto from = [&](int source) {
    const int rank = me - lane + source;
    return x[std::ranges::count(ranks, rank) ? rank : me];
  };
  return {sum,
          product,
          least,
          most,
          sum_before + x[me],
          sum_before,
          product_before * factor_of(x[me]),
          product_before,
          least > -95,
          most > 95,
          ballot,
          me == ranks[0],
          from(2),
          from((x[me] + 100) % 32),
          from(lane - 3),
          from(lane + 5),
          from(lane ^ 9),
          x[me]};
}

[[cuke::kernel]] void whole_warps(span<const int> x, span<results> y) {
  launch(grid{2, 64},
         [&](thread t) { y[t.global_x()] = operate(t, x[t.global_x()]); });
}

// The other lanes have ended, or wait at the barrier.
[[cuke::kernel]] void some_lanes(dim3 threads, unsigned lanes,
                                 span<const int> x, span<results> y) {
  launch(grid{2, threads}, [&](thread t) {
    const size_t i = t.block_idx.x * t.block_dim.size() + t.thread_rank();
    const bool active = lanes >> t.lane() & 1;
    if (!active && t.lane() % 2)
      return;
    if (active)
      y[i] = operate(t, x[i]);
    t.sync();
  });
}

void check_operations(const char *what, dim3 threads, unsigned lanes,
                      const auto &kernel) {
  const int size = threads.size();
  const auto x = numbers(2 * size, -99, 99);
  const auto active = [&](int rank) { return lanes >> rank % 32 & 1; };
  vector<results> got(x.size()), want(x.size());
  kernel(x, got);
  for (int i = 0; i < 2 * size; ++i)
    if (const int me = i % size; active(me))
      want[i] = by_loops(me, partners(me, size, active), &x[i - me]);
  for (size_t k = 0; k < names.size(); ++k) {
    vector<long> column(got.size());
    std::ranges::transform(got, column.begin(), [&](auto &r) { return r[k]; });
    expect((what + std::string(": ") + names[k]).c_str(), column,
           [&](int i) { return want[i][k]; });
  }
}

void check_lanes(const char *what, dim3 threads, unsigned lanes) {
  check_operations(what, threads, lanes,
                   [&](auto &x, auto &y) { some_lanes(threads, lanes, x, y); });
}

struct record {
  short tag;
  double value;
};

[[cuke::kernel]] void other_types(span<std::array<double, 12>> y) {
  launch(grid{1, 32}, [&](thread t) {
    const int me = t.lane();
    const cuke::vec<float, 2> pair(me, 2 - me);
    const record far = t.shuffle_xor(record{short(me), me / 4.0}, 31);
    y[me] = {t.warp_sum(me / 8.0F),
             t.warp_min(me % 5 ? me - 0.5 : NAN),
             double(t.warp_max(me * 0x07000000U)),
             double(t.warp_sum(long(me) << 35)),
             double(t.warp_sum(std::uint8_t(200))),
             double(t.shuffle_up(me % 3 == 0, 1)),
             t.shuffle(cuke::half(me), 7),
             far.tag + far.value,
             t.warp_sum(pair)[1],
             t.warp_max(pair)[1],
             t.warp_inclusive_sum(pair)[0],
             t.shuffle_down(pair, 1)[1]};
  });
}

void check_types() {
  std::array<double, 12> got[32];
  other_types(got);
  vector<double> flat, want;
  for (int me = 0; me < 32; ++me) {
    flat.insert(flat.end(), got[me].begin(), got[me].end());
    want.insert(want.end(),
                {62, 0.5, 31.0 * 0x07000000, 496 * 0x1p35, 6400,
                 double(me == 0 || me % 3 == 1), 7, (31 - me) * 1.25, 64 - 496,
                 2, me * (me + 1) / 2.0, 2.0 - std::min(me + 1, 31)});
  }
  expect("other types", flat, want);
}

// A warp for each row, so the loop's length differs between warps.
[[cuke::kernel]] void row_scans(span<const int> starts, span<int> x) {
  launch(grid{2, 128}, [&](thread t) {
    const size_t row = t.global_x() / 32;
    if (row + 1 >= starts.size())
      return;
    int carry = 0;
    for (int first = starts[row]; first < starts[row + 1]; first += 32) {
      const int i = first + t.lane();
      const bool inside = i < starts[row + 1];
      const int sum = carry + t.warp_inclusive_sum(inside ? x[i] : 0);
      if (inside)
        x[i] = sum;
      carry = t.shuffle(sum, 31);
    }
  });
}

// Lanes leave the loop one by one, and end.
[[cuke::kernel]] void company(span<const int> rounds, span<int> y) {
  launch(grid{1, rounds.size()}, [&](thread t) {
    int met = 0;
    for (int k = 0; k < rounds[t.thread_idx.x]; ++k)
      met += std::popcount(t.warp_ballot(true));
    y[t.thread_idx.x] = met;
  });
}

// The lanes that have left wait at the barrier, and then all meet again.
[[cuke::kernel]] void places(span<const int> x, span<int> y) {
  launch(grid{1, x.size()}, [&](thread t) {
    const int own = x[t.thread_idx.x];
    int place = 0;
    while (t.warp_max(own) != own)
      ++place;
    t.sync();
    y[t.thread_idx.x] = t.shuffle_up(place, 1);
  });
}

[[cuke::kernel]] void until_all_are_done(span<const int> x, span<int> y) {
  launch(grid{1, x.size()}, [&](thread t) {
    int rest = x[t.thread_idx.x], rounds = 0;
    for (; t.warp_any(rest > 0); rest /= 2)
      ++rounds;
    y[t.thread_idx.x] = rounds;
  });
}

[[cuke::kernel]] void warps_part_ways(span<const int> x, span<int> y) {
  launch(grid{1, {8, 12}}, [&](thread t) {
    const unsigned me = t.thread_rank();
    const int own = t.warp() == 1 ? t.warp_min(x[me]) : t.warp_max(x[me]);
    y[me] = own + t.shuffle_xor(x[me], 1);
  });
}

// Only the first warp makes the last step.
[[cuke::kernel]] void two_levels(unsigned threads, span<const int> x,
                                 span<int> sums) {
  launch(grid{sums.size(), threads}, [&](thread t) {
    auto parts = t.shared<int, 32>();
    const int part = t.warp_sum(x[t.global_x()]);
    if (t.warp_elect())
      parts[t.warp()] = part;
    t.sync();
    if (t.thread_idx.x < (threads + 31) / 32) {
      const int whole = t.warp_sum(parts[t.lane()]);
      if (t.lane() == 0)
        sums[t.block_idx.x] = whole;
    }
  });
}

// Each warp rotates its own row as often as its number.
[[cuke::kernel]] void rotate_rows(span<int> x) {
  launch(grid{1, 128}, [&](thread t) {
    auto row = t.shared<int, 4, 32>()[t.warp()];
    int own = x[t.thread_idx.x];
    for (unsigned k = 0; k < t.warp(); ++k) {
      row[t.lane()] = own;
      t.sync_warp();
      own = row[(t.lane() + 1) % 32];
      t.sync_warp();
    }
    x[t.thread_idx.x] = own;
  });
}

void check_loops() {
  const vector starts = {0, 5, 5, 37, 140, 141, 205};
  auto x = numbers(205), want = x;
  for (size_t row = 0; row + 1 < starts.size(); ++row)
    for (int i = starts[row] + 1; i < starts[row + 1]; ++i)
      want[i] += want[i - 1];
  row_scans(starts, x);
  expect("rows of any length", x, want);

  const auto mates = [](int me) {
    return partners(me, 75, [](int) { return true; });
  };
  x = numbers(75, 0, 6);
  vector<int> y(75);
  company(x, y);
  expect("lanes leave a loop", y, [&](int me) {
    int met = 0;
    for (const int other : mates(me))
      met += std::min(x[me], x[other]);
    return met;
  });
  places(x, y);
  expect("lanes meet again", y, [&](int me) {
    unsigned values = 0;
    for (const int other : mates(me))
      values |= 1U << x[other];
    return std::popcount(values >> (x[me % 32 ? me - 1 : me] + 1));
  });
  x[3] = 900;
  x[70] = 40;
  until_all_are_done(x, y);
  expect("a vote ends a loop", y,
         [](int me) { return std::array{10, 3, 6}[me / 32]; });

  x = want = numbers(128, 0, 999);
  rotate_rows(x);
  expect("barriers of a warp", x,
         [&](int i) { return want[i - i % 32 + (i + i / 32) % 32]; });
}

void check_branches() {
  const auto x = numbers(3 * 1000, -999, 999);
  vector<int> y(96), sums(3);
  warps_part_ways(x, y);
  expect("warps in different branches", y, [&](int me) {
    const auto [least, most] = std::ranges::minmax(span(&x[me - me % 32], 32));
    return (me / 32 == 1 ? least : most) + x[me ^ 1];
  });
  for (const int threads : {20, 96, 1000}) {
    two_levels(threads, x, sums);
    expect("two levels", sums, [&](int block) {
      return total(threads, [&](int k) { return x[block * threads + k]; });
    });
  }
}

int main() {
  check_operations("whole warps", 64, ~0U, whole_warps);
  check_lanes("a short warp", 45, ~0U);
  check_lanes("three axes", {5, 3, 5}, ~0U);
  check_lanes("scattered lanes", 70, 0x9b6d'c5acU);
  check_lanes("one lane", 64, 1U << 31);
  check_types();
  check_loops();
  check_branches();
}
