// A warp multiplies small matrices, whose elements round alike on every device.
// RUN: %right_everywhere
#include "Inputs/check.h"

using cuke::accumulator;
using cuke::bfloat16;
using cuke::half;
using cuke::layout;
using cuke::matrix_a;
using cuke::matrix_b;

// The right side is read by columns, which transposes it.
template <class T, class Source>
[[cuke::kernel]] void one_tile(span<const Source> a, span<const Source> b,
                               span<float> c) {
  launch(grid{1, 32}, [&](thread t) {
    matrix_a<T> left;
    matrix_b<T> right;
    accumulator sums(0.5);
    left.load(t, a.data(), left.depth);
    right.load(t, b.data(), right.depth, layout::column_major);
    sums.multiply_add(t, left, right);
    sums.store(t, c.data(), 16);
  });
}

void check_tiles() {
  vector<float> c(256);
  const auto a = numbers<half>(256), b = numbers<half>(256);
  one_tile<half, half>(a, b, c);
  expect("half", c, [&](int i) {
    return 0.5 + total(16, [&](int k) {
             return a[i / 16 * 16 + k] * b[i % 16 * 16 + k];
           });
  });

  // Above 2048, tf32 holds only even numbers, and ties round away from zero.
  const auto x = numbers<float>(128, 2048, 4000), y = numbers<float>(128);
  one_tile<cuke::tf32, float>(x, y, c);
  expect("tf32", c, [&](int i) {
    return 0.5 + total(8, [&](int k) {
             return std::ceil(x[i / 16 * 8 + k] / 2) * 2 * y[i % 16 * 8 + k];
           });
  });
}

// Adds to `c`, which lies by columns. The warps of a block each take a tile,
// and those past the edge end.
template <class T, class Result>
[[cuke::kernel]] void strided(int m, int n, int depth, span<const T> a,
                              span<const T> b, span<Result> c) {
  launch(grid{{(n + 31) / 32, (m + 31) / 32}, {64, 2}}, [&](thread t) {
    const int top = t.global_y() * 16, left = t.global_x() / 32 * 16;
    if (top >= m || left >= n)
      return;
    accumulator sums;
    sums.load(t, &c[left * m + top], m, layout::column_major);
    for (int k = 0; k < depth; k += 16) {
      matrix_a<T> rows;
      matrix_b<T> columns;
      rows.load(t, &a[top * (depth + 2) + k], depth + 2);
      columns.load(t, &b[k * n + left], n);
      sums.multiply_add(t, rows, columns);
    }
    sums.store(t, &c[left * m + top], m, layout::column_major);
  });
}

template <class T, class Result> void check_strided(const char *what) {
  constexpr int m = 32, n = 48, depth = 64;
  const auto a = numbers<T>(m * (depth + 2)), b = numbers<T>(depth * n);
  const auto old = numbers<Result>(m * n);
  auto c = old;
  strided<T, Result>(m, n, depth, a, b, c);
  expect(what, c, [&](int i) {
    return Result(old[i] + total(depth, [&](int k) {
                    return a[i % m * (depth + 2) + k] * b[k * n + i / m];
                  }));
  });
}

// Any size, for each matrix of a batch: the tiles are padded in shared memory.
[[cuke::kernel]] void batched(cuke::view<const float, 3> a,
                              cuke::view<const float, 3> b,
                              cuke::view<float, 3> c) {
  const int m = a.extent(1), n = b.extent(2), depth = a.extent(2);
  launch(grid{{(n + 31) / 32, (m + 15) / 16, a.extent(0)}, 64}, [&](thread t) {
    auto tile = t.shared<half, 16, 16>();
    const int batch = t.block_idx.z, top = t.block_idx.y * 16,
              left = t.global_x() / 32 * 16;
    accumulator sums;
    for (int first = 0; first < depth; first += 16) {
      for (int e = t.thread_idx.x; e < 256; e += 64) {
        const int i = top + e / 16, k = first + e % 16;
        tile[e / 16][e % 16] = i < m && k < depth ? a(batch, i, k) : 0;
      }
      t.sync();
      matrix_a<half> rows;
      matrix_b<half> columns;
      rows.load(t, tile.data(), 16);
      columns.generate(t, [&](int k, int j) {
        return first + k < depth && left + j < n ? b(batch, first + k, left + j)
                                                 : 0;
      });
      sums.multiply_add(t, rows, columns);
      t.sync();
    }
    sums.each(t, [&](int i, int j, float sum) {
      if (top + i < m && left + j < n)
        c(batch, top + i, left + j) = sum;
    });
  });
}

void check_batched() {
  constexpr int m = 20, n = 37, depth = 33;
  const auto a = numbers<float>(2 * m * depth),
             b = numbers<float>(2 * depth * n);
  vector<float> c(2 * m * n);
  batched({a, 2, m, depth}, {b, 2, depth, n}, {c, 2, m, n});
  expect("batched", c, [&](int i) {
    return total(depth, [&](int k) {
      return a[i / n * depth + k] * b[(i / (m * n) * depth + k) * n + i % n];
    });
  });
}

// One product, cut off at 0, is the left side of the next.
[[cuke::kernel]] void two_layers(span<const half> x, span<const half> weights,
                                 span<half> y) {
  launch(grid{1, {8, 4}}, [&](thread t) {
    matrix_a<half> inputs;
    matrix_b<half> factors;
    accumulator sums;
    inputs.load(t, x.data(), 16, layout::column_major);
    factors.load(t, weights.data(), 16);
    sums.multiply_add(t, inputs, factors);
    sums.each(t, [](int, int, float &sum) { sum = std::max(sum, 0.0F); });
    inputs = sums.as_matrix_a<half>();
    factors.fill(0.25);
    sums.fill(-1);
    sums.multiply_add(t, inputs, factors);
    sums.store(t, y.data(), 16);
  });
}

void check_layers() {
  const auto x = numbers<half>(256, -3, 3), weights = numbers<half>(256, -3, 3);
  vector<half> y(256);
  two_layers(x, weights, y);
  const auto hidden = [&](int i, int j) {
    return total(16,
                 [&](int k) { return x[k * 16 + i] * weights[k * 16 + j]; });
  };
  expect("two layers", y, [&](int i) {
    return total(16, [&](int j) { return std::max(hidden(i / 16, j), 0.0); }) /
               4 -
           1;
  });
}

int main() {
  check_tiles();
  check_strided<half, float>("strided");
  check_strided<bfloat16, bfloat16>("cast to bfloat16");
  check_batched();
  check_layers();
}
