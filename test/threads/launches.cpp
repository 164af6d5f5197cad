// The shape of a launch, its arguments, and its place among loops and tensors.
// RUN: %right_everywhere
#include "Inputs/check.h"

using cuke::all;
using cuke::slice;
using cuke::tensor;
using cuke::view;

constexpr int fields = 20;

[[cuke::kernel]] void topology(dim3 blocks, dim3 threads, span<long> out) {
  launch(grid{blocks, threads}, [&](thread t) {
    long *own = &out[t.global_rank() * fields];
    for (const dim3 each :
         {t.thread_idx, t.block_idx, t.block_dim, t.grid_dim}) {
      *own++ = each.x;
      *own++ = each.y;
      *own++ = each.z;
    }
    own[0] = t.global_x();
    own[1] = t.global_y();
    own[2] = t.global_z();
    own[3] = t.thread_rank();
    own[4] = t.block_rank();
    own[5] = t.lane();
    own[6] = t.warp();
    own[7] += cuke::warp_size;
  });
}

void check_topology(const char *what, dim3 b, dim3 t) {
  vector<long> want;
  for (long z = 0; z < b.z * t.z; ++z)
    for (long y = 0; y < b.y * t.y; ++y)
      for (long x = 0; x < b.x * t.x; ++x) {
        const long rank = x % t.x + t.x * (y % t.y + t.y * (z % t.z)),
                   block = x / t.x + b.x * (y / t.y + b.y * (z / t.z));
        want.insert(want.end(),
                    {x % t.x, y % t.y, z % t.z,   x / t.x,   y / t.y,
                     z / t.z, t.x,     t.y,       t.z,       b.x,
                     b.y,     b.z,     x,         y,         z,
                     rank,    block,   rank % 32, rank / 32, 32});
      }
  vector<long> got(want.size());
  topology(b, t, got);
  expect(what, got, want);
}

// A grid that is nearly square has more threads than there are elements.
[[cuke::kernel]] void add_constant(span<int> x, int constant) {
  const unsigned blocks = (x.size() + 63) / 64,
                 side = std::ceil(std::sqrt(blocks));
  launch(grid{{side, (blocks + side - 1) / side}, {16, 4}}, [=](thread t) {
    if (const size_t i = t.global_rank(); i < x.size())
      x[i] += constant;
  });
}

template <class Index>
[[cuke::kernel]] void strides(Index n, const int *x, int *y) {
  launch(grid{3, 50}, [&](thread t) {
    const Index step = t.grid_dim.x * t.block_dim.x;
    for (Index i = t.block_idx.x * t.block_dim.x + t.thread_idx.x; i < n;
         i += step)
      y[i] += 2 * x[i];
  });
}

template <class Index> void check_strides(const char *what) {
  for (const int n : {7, 1001}) {
    const auto x = numbers(n);
    vector<int> y(n + 5, 1);
    strides<Index>(n, x.data(), y.data());
    expect(what, y, [&](int i) { return i < n ? 1 + 2 * x[i] : 1; });
  }
}

// The arguments may be the same array.
[[cuke::kernel]] void successors(span<const int> x, span<int> y) {
  launch(grid::covering(y.size()), [&](thread t) {
    if (t.global_x() < y.size())
      y[t.global_x()] = x[t.global_x()] + 1;
  });
}

[[cuke::kernel]] void gather(int n, const int *table, const int *at, int *y) {
  launch(grid::covering(n, 64), [&](thread t) {
    if (const int i = t.global_x(); i < n)
      y[i] = table[at[i]];
  });
}

struct extremes {
  int first, last;
};

// Several arrays, a reference and a value all come back.
[[cuke::kernel]] extremes split(const vector<int> &x, vector<int> &halves,
                                int (&odd)[70], long &middle) {
  extremes ends{};
  launch(grid{2, 35}, [&](thread t) {
    const size_t i = t.global_x();
    halves[i] = x[i] >> 1;
    odd[i] = x[i] & 1;
    if (i == 0)
      ends.first = x[i];
    if (i == 35)
      middle += x[i];
    if (i == 69)
      ends.last = x[i];
  });
  return ends;
}

struct polynomial {
  std::array<int, 3> factors;
  vector<int> values;

  [[cuke::kernel]] void tabulate() {
    launch(grid{1, values.size()}, [this](thread t) {
      const int x = t.thread_idx.x;
      values[x] = (factors[2] * x + factors[1]) * x + factors[0];
    });
  }
};

[[cuke::kernel]] void nested(int rows, const int (*from)[5],
                             span<std::array<int, 5>> to) {
  launch(grid{1, {5, rows}}, [&](thread t) {
    to[t.thread_idx.y][t.thread_idx.x] =
        from[t.thread_idx.y][4 - t.thread_idx.x];
  });
}

// No GPU can follow the host's pointers.
[[cuke::kernel]] void ragged(vector<vector<int>> &rows) {
  launch(grid{rows.size(), 4}, [&](thread t) {
    vector<int> &row = rows[t.block_idx.x];
    for (size_t j = t.thread_idx.x; j < row.size(); j += 4)
      row[j] = 10 * t.block_idx.x + j;
  });
}

void check_arguments() {
  const auto x = numbers(70);
  vector<int> y(70);
  successors(x, y);
  successors(y, y);
  expect("spans", y, [&](int i) { return x[i] + 2; });
  const auto at = numbers(70, 0, 69);
  gather(70, x.data(), at.data(), y.data());
  expect("pointers and indices", y, [&](int i) { return x[at[i]]; });

  int odd[70];
  long middle = 100;
  const extremes ends = split(x, y, odd, middle);
  expect("arrays as results", x, [&](int i) { return 2 * y[i] + odd[i]; });
  expect("scalars as results",
         ends.first == x[0] && ends.last == x[69] && middle == 100 + x[35]);

  polynomial p{{5, -3, 2}, vector<int>(20)};
  p.tabulate();
  expect("members", p.values, [](int i) { return 2 * i * i - 3 * i + 5; });

  const int from[2][5] = {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}};
  std::array<int, 5> to[2];
  nested(2, from, to);
  expect("nested arrays", to[0] == std::array{5, 4, 3, 2, 1} &&
                              to[1] == std::array{10, 9, 8, 7, 6});
  vector<vector<int>> rows = {{0}, {}, vector<int>(6)};
  on_host([&] { ragged(rows); });
  expect("ragged rows", rows[2], [](int j) { return 20 + j; });
}

[[cuke::kernel]] tensor<int, 2> contiguous(view<const int, 2> from) {
  tensor<int, 2> to(from.extent(0), from.extent(1));
  launch(grid::covering(dim3(to.extent(1), to.extent(0)), {8, 4}),
         [&](thread t) {
           const cuke::index_t i = t.global_y(), j = t.global_x();
           if (i < to.extent(0) && j < to.extent(1))
             to(i, j) = from(i, j);
         });
  return to;
}

// Each thread makes slices of its own.
[[cuke::kernel]] void row_ends(const tensor<int, 2> &a, view<int, 1> out) {
  launch(grid{1, a.extent(0)}, [&](thread t) {
    const int i = t.thread_idx.x;
    const span<const int> row(&a(i, 0), a.extent(1));
    int sum = 0;
    for (const int x : row.subspan(i))
      sum += x;
    out(i) = sum + row.last(2).front();
  });
}

// The rank is known only at run time.
[[cuke::kernel]] void any_rank(span<const int> from, span<const int> extents,
                               span<const int> steps, span<int> to) {
  launch(grid{1, to.size()}, [&](thread t) {
    int rest = t.thread_idx.x, offset = 0;
    for (size_t axis = extents.size(); axis-- > 0; rest /= extents[axis])
      offset += rest % extents[axis] * steps[axis];
    to[t.thread_idx.x] = from[offset];
  });
}

void check_views() {
  const auto x = numbers(12 * 10, -99, 99);
  const view<const int, 2> whole(x, 12, 10);
  expect("permuted", contiguous(cuke::transpose(whole)),
         [&](int i) { return x[i % 12 * 10 + i / 12]; });
  expect("sliced", contiguous(whole(slice(11, 0, -2), slice(1, 10, 3))),
         [&](int i) { return x[(11 - i / 3 * 2) * 10 + 1 + i % 3 * 3]; });

  const tensor<int, 2> a = whole(slice(0, 8), all);
  tensor<int, 2> out(8, 2);
  row_ends(a, out(all, 1));
  expect("slices in a thread", out, [&](int k) {
    const int i = k / 2;
    return k % 2 *
           (total(10 - i, [&](int j) { return x[i * 10 + i + j]; }) +
            x[i * 10 + 8]);
  });

  vector<int> y(120);
  any_rank(x, vector{120}, vector{1}, y);
  expect("rank 1", y, x);
  any_rank(x, vector{3, 2, 4, 5}, vector{40, 5, 10, 1}, y);
  expect("tiles of 4 by 5", y, [&](int i) {
    return x[(i / 40 * 4 + i / 5 % 4) * 10 + i / 20 % 2 * 5 + i % 5];
  });
}

// The first launch decides the size of the second.
[[cuke::kernel]] void indirect(span<const int> x, span<unsigned> count,
                               span<int> y) {
  launch(grid{1, 1}, [&](thread) { count[0] = x[0] + x[1]; });
  launch(grid{count[0], 3}, [&](thread t) { y[t.global_x()] = t.grid_dim.x; });
}

[[cuke::kernel]] long mixed(const tensor<int, 1> &x, int steps) {
  const int n = x.size();
  tensor<int, 1> now = x * 2 + 1, next(n);
  for (int step = 0; step < steps; ++step) {
    launch(grid::covering(n, 96), [&](thread t) {
      if (const int i = t.global_x(); i < n)
        next(i) = now((i + 1) % n) - now(i) + step;
    });
    for (int i = 0; i < n; ++i)
      now(i) = next(i) % 7;
  }
  launch(grid{n, 1}, [&](thread t) { now(t.block_idx.x) *= t.block_idx.x; });
  return sum(now + x);
}

[[cuke::kernel]] void diffuse(vector<int> &now, vector<int> &next, int steps) {
  for (int step = 0; step < steps; ++step) {
    launch(grid::covering(now.size(), 64), [&](thread t) {
      const size_t i = t.global_x();
      if (i < now.size())
        next[i] = now[i] + (i > 0 ? now[i - 1] : 0);
    });
    std::swap(now, next);
  }
}

void check_sequences() {
  vector<unsigned> count(1);
  vector<int> y(20);
  indirect(vector{2, 3}, count, y);
  expect("a grid from a buffer", y, [](int i) { return i < 15 ? 5 : 0; });

  const auto x = numbers(200);
  vector<int> now(200);
  for (int i = 0; i < 200; ++i)
    now[i] = x[i] * 2 + 1;
  for (int step = 0; step < 4; ++step) {
    const vector<int> old = now;
    for (int i = 0; i < 200; ++i)
      now[i] = (old[(i + 1) % 200] - old[i] + step) % 7;
  }
  expect("among loops and tensors", mixed(view(x), 4) == total(200, [&](int i) {
                                      return now[i] * i + x[i];
                                    }));

  vector<int> row(100), spare(100);
  row[62] = 1;
  diffuse(row, spare, 5);
  expect("swapped vectors", span(row).subspan(61, 8),
         vector{0, 1, 5, 10, 10, 5, 1, 0});
}

int main() {
  check_topology("small blocks", {3, 5, 7}, {2, 2, 1});
  check_topology("odd blocks", {2, 1, 2}, {5, 3, 7});
  check_topology("the largest block", 1, 1024);
  check_topology("one thread", 1, 1);
  vector<int> x(700, 1);
  add_constant(x, 41);
  expect("a grid that overshoots", x, [](int) { return 42; });
  check_strides<int>("int strides");
  check_strides<unsigned>("unsigned strides");
  check_strides<size_t>("size_t strides");
  check_arguments();
  check_views();
  check_sequences();
}
