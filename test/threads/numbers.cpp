// Vectors, narrow numbers, and kernels that are specialized at run time.
// RUN: %right_everywhere
// RUN: FileCheck %s < %t.want
#include "Inputs/check.h"
#include <limits>

using cuke::bfloat16;
using cuke::half;
using cuke::vec;
using cuke::view;

// The width is chosen at the launch, and is a constant within it.
[[cuke::kernel]] int scale_and_number(span<float> x, int width) {
  return cuke::specialize<1, 2, 4>(width, [&](auto lanes) {
    const auto lines = cuke::as_vectors<lanes>(x);
    launch(grid::covering(lines.size(), 32), [&](thread t) {
      if (const size_t i = t.global_x(); i < lines.size())
        lines[i] = lines[i] * 3 + i;
    });
    return int(lines.size());
  });
}

void check_widths() {
  for (const auto [first, count, width] :
       {std::array{0, 200, 4}, {0, 202, 2}, {2, 200, 2}, {1, 200, 1}}) {
    const auto old = numbers<float>(204);
    auto x = old;
    const span part(&x[first], count);
    expect("widest", cuke::widest_vector(view(part)) == width);
    expect("vectors are counted",
           scale_and_number(part, width) * width == count);
    const span before(&old[first], count);
    expect("lines", part,
           [&, by = width](int i) { return before[i] * 3 + int(i / by); });
  }
  vector<float> x(64);
  const auto widest = [&](int columns, int row_step, int step, int axis) {
    return cuke::widest_vector(
        view(x.data(), cuke::shape(4, columns), cuke::point(row_step, step)),
        axis);
  };
  expect("widest of a matrix",
         widest(8, 8, 1, 1) == 4 && widest(8, 10, 1, 1) == 2 &&
             widest(6, 8, 1, 1) == 2 && widest(8, 16, 2, 1) == 1 &&
             widest(8, 8, 1, 0) == 1 && widest(8, 1, 4, 0) == 4);
  // CHECK: invalid_argument: cuke: specialize: 3 is not in the list
  on_host([&] { scale_and_number(x, 3); });
  // CHECK-NEXT: cuke: as_vectors: 62 elements, 0 bytes out of alignment, are not whole vectors of 4
  on_host([&] { scale_and_number(span(x).first(62), 4); });
  // CHECK-NEXT: cuke: as_vectors: 8 elements, 4 bytes out of alignment
  on_host([&] { scale_and_number(span(x).subspan(1, 8), 4); });
}

[[cuke::kernel]] void double_pairs(view<float, 2> x) {
  const auto pairs = cuke::as_vectors<2>(x);
  launch(grid{1, pairs.size()}, [&](thread t) { pairs[t.thread_idx.x] *= 2; });
}

void check_views() {
  vector<float> x(16, 1);
  const auto twice = [&](int rows, int row_step, int step) {
    double_pairs(
        view(x.data(), cuke::shape(rows, 4), cuke::point(row_step, step)));
  };
  twice(2, 4, 1);
  twice(2, 1, 2);
  twice(1, 9, 1);
  // CHECK-COUNT-4: cuke: as_vectors: the elements of a view of the shape (2, 4) do not follow one another; copy it first
  on_host([&] { twice(2, 8, 1); });
  on_host([&] { twice(2, 0, 1); });
  on_host([&] { twice(2, 1, 1); });
  on_host([&] { twice(2, 4, -1); });
  expect("views", x, [](int i) { return i < 4 ? 8 : i < 8 ? 4 : 1; });
}

using ints = vec<int, 4>;

[[cuke::kernel]] void lane_by_lane(span<const int> x, ints bias, span<int> y) {
  launch(grid{1, x.size() / 4}, [&](thread t) {
    const unsigned me = t.thread_idx.x;
    ints own = ints::load(&x[4 * me]);
    own[me % 4] += own[(me + 1) % 4];
    own = select(own < bias, -own, (own << 2 | 1) % 7);
    own ^= ints(vec<float, 4>(own) * 0.5F) + dot(own, bias);
    own.store(&y[4 * me]);
  });
}

// Across rows, each lane sums a column of its own.
[[cuke::kernel]] void column_sums(int rows, span<const vec<short, 8>> x,
                                  span<vec<int, 8>> sums) {
  launch(grid{1, sums.size()}, [&](thread t) {
    auto staged = t.shared<vec<int, 8>, 3>();
    vec<int, 8> sum = 0;
    for (int row = 0; row < rows; ++row)
      sum += vec<int, 8>(x[row * sums.size() + t.thread_idx.x]);
    staged[t.thread_idx.x] = sum;
    t.sync();
    sums[2 - t.thread_idx.x] = staged[2 - t.thread_idx.x];
  });
}

[[cuke::kernel]] void normalize(span<vec<double, 3>> x) {
  launch(grid{1, x.size()}, [&](thread t) {
    auto &own = x[t.thread_idx.x];
    own = (own / std::sqrt(dot(own, own))).map([](double a) {
      return std::fabs(a);
    });
  });
}

void check_vectors() {
  const auto x = numbers(4 * 37);
  const int bias[] = {1, -2, 3, 0};
  vector<int> y(x.size()), want = x;
  lane_by_lane(x, {1, -2, 3, 0}, y);
  for (int me = 0; me < 37; ++me) {
    int *own = &want[4 * me], product = 0;
    own[me % 4] += own[(me + 1) % 4];
    for (int k = 0; k < 4; ++k) {
      own[k] = own[k] < bias[k] ? -own[k] : (own[k] * 4 + 1) % 7;
      product += own[k] * bias[k];
    }
    for (int k = 0; k < 4; ++k)
      own[k] ^= own[k] / 2 + product;
  }
  expect("lane by lane", y, want);

  const auto table = numbers<short>(5 * 24, 20'000, 30'000);
  y.resize(24);
  column_sums(5, cuke::as_vectors<8>(table), cuke::as_vectors<8>(y));
  expect("across rows", y, [&](int j) {
    return total(5, [&](int row) { return table[row * 24 + j]; });
  });

  vector<double> points = {2, -3, 6, 0, 0, -5};
  normalize(cuke::as_vectors<3>(points));
  expect("three lanes", points, vector<double>{2. / 7, 3. / 7, 6. / 7, 0, 0, 1},
         1e-15);
}

// To `digits` bits, none of them worth less than 2 to the `least`.
double rounded(double x, int digits, int least, double most, bool to_even) {
  if (x == 0 || !std::isfinite(x))
    return x;
  const double unit =
                   std::ldexp(1, std::max(std::ilogb(x) + 1 - digits, least)),
               near = (to_even ? std::rint(x / unit) : std::round(x / unit)) *
                      unit;
  return std::fabs(near) > most ? x * INFINITY : near;
}

template <class T>
[[cuke::kernel]] void narrow(span<const float> x, span<T> y, span<float> back) {
  launch(grid::covering(x.size()), [&](thread t) {
    if (const size_t i = t.global_x(); i < x.size()) {
      y[i] = x[i];
      T tripled = y[i];
      back[i] = tripled *= 3;
    }
  });
}

template <class T>
void check_narrow(const char *what, int digits, int least, double most,
                  bool to_even) {
  vector<float> x = {0, INFINITY, -INFINITY, NAN, 65504, 65519, 65520, 3.4e38};
  // In steps that meet the ties of each format.
  for (const int exponent : {-140, -130, -25, -24, -16, -14, 0, 15})
    for (int k = 0; k < 40; ++k)
      x.push_back(std::ldexp(k % 3 ? 4096 + k : -4096 - 4 * k, exponent - 12));
  vector<T> y(x.size());
  vector<float> back(x.size());
  narrow<T>(x, y, back);
  const auto round = [&](float a) {
    return rounded(a, digits, least, most, to_even);
  };
  expect(what, y, [&](int i) { return round(x[i]); });
  expect(what, back, [&](int i) { return round(3 * round(x[i])); });
}

[[cuke::kernel]] void convert_pairs(span<const vec<half, 2>> x,
                                    span<vec<bfloat16, 2>> y) {
  launch(grid{1, x.size()}, [&](thread t) {
    const vec<half, 2> own = x[t.thread_idx.x];
    y[t.thread_idx.x] = vec<bfloat16, 2>(own * own + 1);
  });
}

template <class T>
[[cuke::kernel]] void saturate(span<const T> x, span<T> sums, span<T> rests) {
  launch(grid{x.size(), x.size()}, [&](thread t) {
    sums[t.global_x()] = cuke::add_sat(x[t.block_idx.x], x[t.thread_idx.x]);
    rests[t.global_x()] = cuke::sub_sat(x[t.block_idx.x], x[t.thread_idx.x]);
  });
}

template <class T> void check_saturation(const char *what) {
  using limits = std::numeric_limits<T>;
  const vector<T> x = {limits::min(),         limits::min() + 1, T(-1), 0, 1,
                       limits::max() / 2 + 1, limits::max()};
  vector<T> sums(49), rests(49);
  saturate<T>(x, sums, rests);
  const auto nearest = [](__int128 a) {
    return T(std::clamp<__int128>(a, limits::min(), limits::max()));
  };
  expect(what, sums,
         [&](int i) { return nearest(__int128(x[i / 7]) + x[i % 7]); });
  expect(what, rests,
         [&](int i) { return nearest(__int128(x[i / 7]) - x[i % 7]); });
}

[[cuke::kernel]] void divide(span<const unsigned> x, unsigned value,
                             span<unsigned> y) {
  const cuke::divisor by(value);
  launch(grid{1, x.size()}, [&](thread t) {
    y[2 * t.thread_idx.x] = x[t.thread_idx.x] / by;
    y[2 * t.thread_idx.x + 1] = x[t.thread_idx.x] % by;
  });
}

// Fused, the product would keep the bit that is rounded away.
[[cuke::kernel, cuke::strict]] void unfused(span<float> x) {
  launch(grid{1, x.size()}, [&](thread t) {
    x[t.thread_idx.x] = x[t.thread_idx.x] * x[t.thread_idx.x] - 1;
  });
}

// Without `strict` too, no value is assumed away.
[[cuke::kernel]] void special_values(span<float> x) {
  launch(grid{1, x.size()}, [&](thread t) {
    float &own = x[t.thread_idx.x];
    own = std::isnormal(own) ? own / 3 : 1 / (own * 0) + own;
  });
}

void check_numbers() {
  check_narrow<half>("half", 11, -24, 65504, true);
  check_narrow<bfloat16>("bfloat16", 8, -133, 0x1.fep127, true);
  check_narrow<cuke::tf32>("tf32", 11, -136, 0x1.ffcp127, false);
  const auto halves = numbers<half>(20);
  vector<bfloat16> others(20);
  convert_pairs(cuke::as_vectors<2>(halves), cuke::as_vectors<2>(others));
  expect("pairs", others, [&](int i) { return halves[i] * halves[i] + 1; });

  check_saturation<std::int8_t>("saturated int8");
  check_saturation<std::uint16_t>("saturated uint16");
  check_saturation<int>("saturated int32");
  check_saturation<std::int64_t>("saturated int64");
  check_saturation<std::uint64_t>("saturated uint64");

  const vector<unsigned> x = {0, 1, 6, 7, 641, 1U << 31, ~0U - 1, ~0U};
  vector<unsigned> y(16);
  for (const unsigned by : {1U, 7U, 64U, 641U, (1U << 31) + 1, ~0U}) {
    divide(x, by, y);
    expect("divisor", y,
           [&](int i) { return i % 2 ? x[i / 2] % by : x[i / 2] / by; });
  }
  // CHECK: invalid_argument: cuke: divisor: it is 0
  on_host([&] { divide(x, 0, y); });

  vector<float> reals(33, 1 + 0x1p-12F);
  unfused(reals);
  expect("strict", reals, [](int) { return 0x1p-11; });
  reals = {1, 0.0F, -0.0F, -1e-40F, INFINITY, NAN};
  special_values(reals);
  expect("special values", reals,
         vector{1.0F / 3, INFINITY, -INFINITY, -INFINITY, NAN, NAN});
}

enum class step { add_one, twice, square };

template <step Step> int apply(int x) {
  if constexpr (Step == step::add_one)
    return x + 1;
  else
    return Step == step::twice ? 2 * x : x * x;
}

// A list of steps becomes one body.
template <step... Steps> [[cuke::kernel]] void fused(span<int> x) {
  launch(grid{1, x.size()}, [&](thread t) {
    int &own = x[t.thread_idx.x];
    ((own = apply<Steps>(own)), ...);
  });
}

// The constants size a shared array, bound a loop and remove a branch.
[[cuke::kernel]] void sum_things(span<const int> x, int count, bool by_warp,
                                 step last, span<int> y) {
  cuke::specialize<4, 24>(count, [&](auto size) {
    cuke::specialize<false, true>(by_warp, [&](auto uses_warp) {
      launch(grid{1, size()}, [&](thread t) {
        int sum = 0;
        if constexpr (uses_warp) {
          sum = t.warp_sum(x[t.thread_idx.x]);
        } else {
          auto all = t.shared<int, size>();
          all[t.thread_idx.x] = x[t.thread_idx.x];
          t.sync();
#pragma unroll
          for (int k = 0; k < size; ++k)
            sum += all[k];
        }
        y[t.thread_idx.x] = sum;
      });
    });
  });
  cuke::specialize<step::twice, step::square>(
      last, [&](auto which) { fused<which>(y); });
}

void check_specialization() {
  const auto x = numbers(24, 0, 9);
  auto y = x;
  fused<step::add_one, step::square, step::twice>(y);
  expect("fused", y, [&](int i) { return (x[i] + 1) * (x[i] + 1) * 2; });
  for (const int count : {4, 24})
    for (const bool by_warp : {false, true}) {
      y.assign(count, 0);
      sum_things(x, count, by_warp, by_warp ? step::twice : step::square, y);
      const double sum = total(count, [&](int k) { return x[k]; });
      expect("specialized", y, [&](int) { return sum * (by_warp ? 2 : sum); });
    }
}

int main() {
  check_widths();
  check_views();
  check_vectors();
  check_numbers();
  check_specialization();
}
