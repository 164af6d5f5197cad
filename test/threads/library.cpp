// The kernels that libraries and benchmarks are made of, at small sizes.
// RUN: %right_everywhere
#include "Inputs/check.h"

using cuke::tensor;
using cuke::view;
using line = cuke::vec<float, 4>;

// A block for each row, with a line for each thread.
[[cuke::kernel]] tensor<float, 2> row_sums(const tensor<float, 3> &x) {
  tensor<float, 2> sums(x.extent(0), x.extent(1));
  launch(grid{{x.extent(1), x.extent(0)}, x.extent(2) / 4}, [&](thread t) {
    const unsigned i = t.block_idx.y, j = t.block_idx.x;
    const float part =
        t.warp_sum(line::load(&x(i, j, 4 * t.thread_idx.x)).sum());
    if (t.lane() == 0)
      std::atomic_ref(sums(i, j)) += part;
  });
  return sums;
}

[[cuke::kernel]] void cosine_steps(span<const line> a, span<const line> b,
                                   span<line> y) {
  launch(grid{y.size() / 16, 16}, [&](thread t) {
    const size_t i = t.global_x();
    for (int step = 0; step < 255; ++step) {
      const line term = (a[i] * b[i]).map([](float x) { return std::cos(x); });
      if (step % 2 == 0)
        y[i] -= term;
      else
        y[i] += term;
    }
  });
}

// Each thread keeps 2 by 2 sums.
[[cuke::kernel]] void matmul(int batches, int m, int n, int depth,
                             const float *a, const float *b, float *c) {
  launch(grid{{(n + 15) / 16, (m + 15) / 16, batches}, {8, 8}}, [&](thread t) {
    auto rows = t.shared<float, 16, 8>();
    auto columns = t.shared<float, 8, 16>();
    const int x = t.thread_idx.x, y = t.thread_idx.y, batch = t.block_idx.z,
              top = t.block_idx.y * 16 + y, left = t.block_idx.x * 16 + x;
    float sums[2][2] = {};
    for (int first = 0; first < depth; first += 8) {
      for (int far = 0; far < 16; far += 8) {
        rows[y + far][x] = top + far < m && first + x < depth
                               ? a[(batch * m + top + far) * depth + first + x]
                               : 0;
        columns[y][x + far] =
            left + far < n && first + y < depth
                ? b[(batch * depth + first + y) * n + left + far]
                : 0;
      }
      t.sync();
      for (int k = 0; k < 8; ++k)
        for (int i = 0; i < 2; ++i)
          for (int j = 0; j < 2; ++j)
            sums[i][j] += rows[y + 8 * i][k] * columns[k][x + 8 * j];
      t.sync();
    }
    for (int i = 0; i < 2; ++i)
      for (int j = 0; j < 2; ++j)
        if (top + 8 * i < m && left + 8 * j < n)
          c[(batch * m + top + 8 * i) * n + left + 8 * j] = sums[i][j];
  });
}

void check_benchmarks() {
  const auto x = numbers<float>(3 * 5 * 200);
  expect("row sums", row_sums(view(x, 3, 5, 200)), [&](int row) {
    return total(200, [&](int k) { return x[row * 200 + k]; });
  });

  const auto a = numbers<float>(128), b = numbers<float>(128);
  vector<float> y(128, 1);
  using cuke::as_vectors;
  cosine_steps(as_vectors<4>(a), as_vectors<4>(b), as_vectors<4>(y));
  expect(
      "cosine steps", y, [&](int i) { return 1 - std::cos(a[i] * b[i]); },
      1e-4);

  constexpr int m = 19, n = 34, depth = 21;
  const float *left = x.data(), *right = &x[1000];
  y.resize(2 * m * n);
  matmul(2, m, n, depth, left, right, y.data());
  expect("matmul", y, [&](int i) {
    return total(depth, [&](int k) {
      return left[i / n * depth + k] *
             right[(i / (m * n) * depth + k) * n + i % n];
    });
  });
}

constexpr int weights[3][3] = {{1, 2, 3}, {-4, 5, 6}, {7, 8, -9}};

[[cuke::kernel]] void convolve(view<const int, 2> from, view<int, 2> to) {
  const int rows = from.extent(0), columns = from.extent(1);
  launch(grid::covering(dim3(columns, rows), {12, 5}), [&](thread t) {
    auto tile = t.shared<int, 7, 14>();
    for (unsigned e = t.thread_rank(); e < tile.size(); e += 60) {
      const int i = t.block_idx.y * 5 + e / 14 - 1,
                j = t.block_idx.x * 12 + e % 14 - 1;
      tile.data()[e] =
          i >= 0 && i < rows && j >= 0 && j < columns ? from(i, j) : 0;
    }
    t.sync();
    const int i = t.global_y(), j = t.global_x();
    if (i >= rows || j >= columns)
      return;
    int sum = 0;
    for (int down = 0; down < 3; ++down)
      for (int right = 0; right < 3; ++right)
        sum += weights[down][right] *
               tile[t.thread_idx.y + down][t.thread_idx.x + right];
    to(i, j) = sum;
  });
}

void check_convolution() {
  const auto x = numbers(13 * 29);
  vector<int> y(x.size());
  convolve({x, 13, 29}, {y, 13, 29});
  expect("convolution", y, [&](int at) {
    return total(9, [&](int k) {
      const int i = at / 29 + k / 3 - 1, j = at % 29 + k % 3 - 1;
      const bool inside = i >= 0 && i < 13 && j >= 0 && j < 29;
      return inside ? weights[k / 3][k % 3] * x[i * 29 + j] : 0;
    });
  });
}

// A warp for each query, which sees the keys up to its own, in one pass.
[[cuke::kernel]] void attend(view<const float, 2> queries,
                             view<const float, 2> keys,
                             view<const float, 2> values, view<float, 2> out) {
  launch(grid::covering(dim3(32, out.extent(0)), {32, 4}), [&](thread t) {
    const int i = t.global_y(), j = t.lane();
    if (i >= out.extent(0))
      return;
    float top = -INFINITY, weight = 0, sum = 0;
    for (int k = 0; k <= i; ++k) {
      const float score = t.warp_sum(queries(i, j) * keys(k, j)) / 64,
                  before = std::exchange(top, std::max(top, score)),
                  decay = std::exp(before - top), share = std::exp(score - top);
      weight = weight * decay + share;
      sum = sum * decay + share * values(k, j);
    }
    out(i, j) = sum / weight;
  });
}

void check_attention() {
  const auto q = numbers<float>(10 * 32), k = numbers<float>(10 * 32),
             v = numbers<float>(10 * 32);
  vector<float> y(10 * 32);
  attend({q, 10, 32}, {k, 10, 32}, {v, 10, 32}, {y, 10, 32});
  const auto want = [&](int at) {
    const int i = at / 32;
    const auto share = [&](int key) {
      return std::exp(
          total(32, [&](int j) { return q[i * 32 + j] * k[key * 32 + j]; }) /
          64);
    };
    return total(i + 1,
                 [&](int key) { return share(key) * v[key * 32 + at % 32]; }) /
           total(i + 1, share);
  };
  expect("attention", y, want, 1e-4);
}

// Each 32 values share a scale.
struct quantized {
  span<std::int8_t> levels;
  span<float> scales;

  float operator[](size_t i) const { return levels[i] * scales[i / 32]; }
};

[[cuke::kernel]] void round_trip(span<const float> x, quantized packed,
                                 span<float> y) {
  const grid shape = grid::covering(x.size(), 64);
  launch(shape, [&](thread t) {
    const size_t i = t.global_x();
    if (i >= x.size())
      return;
    const float scale = t.warp_max(std::fabs(x[i])) / 127;
    packed.levels[i] = std::rint(x[i] / scale);
    if (t.warp_elect())
      packed.scales[i / 32] = scale;
  });
  launch(shape, [&](thread t) {
    if (t.global_x() < y.size())
      y[t.global_x()] = packed[t.global_x()];
  });
}

void check_quantization() {
  const auto x = numbers<float>(150, -999, 999);
  vector<std::int8_t> levels(150);
  vector<float> scales(5), y(150);
  round_trip(x, {levels, scales}, y);
  expect("quantization", y, [&](int i) {
    float most = 0;
    for (int k = i - i % 32; k < std::min(i - i % 32 + 32, 150); ++k)
      most = std::max(most, std::fabs(x[k]));
    return std::rint(x[i] / (most / 127)) * (most / 127);
  });
}

// Each thread jumps to its place in the sequence of std::minstd_rand.
[[cuke::kernel]] void random_numbers(span<unsigned> y) {
  launch(grid{y.size() / 100, 100}, [&](thread t) {
    constexpr std::uint64_t modulus = 2'147'483'647;
    std::uint64_t state = 1, factor = 48271;
    for (size_t steps = t.global_x() + 1; steps > 0; steps >>= 1) {
      if (steps & 1)
        state = state * factor % modulus;
      factor = factor * factor % modulus;
    }
    y[t.global_x()] = state;
  });
}

int main() {
  check_benchmarks();
  check_convolution();
  check_attention();
  check_quantization();
  vector<unsigned> y(10'000);
  random_numbers(y);
  std::uint64_t state = 1;
  expect("random numbers", y,
         [&](int) { return state = state * 48271 % 2'147'483'647; });
  // The figure that the C++ standard gives.
  expect("the last of them", y.back() == 399'268'537);
}
