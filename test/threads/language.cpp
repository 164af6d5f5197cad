// The body of a launch has all the C++ that a loop has.
// RUN: %right_everywhere
#include "Inputs/check.h"
#include <bit>
#include <numbers>
#include <optional>
#include <tuple>

[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  launch(grid::covering(n, 512), [&](thread t) {
    const int i = t.block_idx.x * t.block_dim.x + t.thread_idx.x;
    if (i < n)
      y[i] += a * x[i];
  });
}

void check_saxpy() {
  vector<float> x(116), y(116, -1);
  for (int i = 0; i < 116; ++i)
    x[i] = i;
  saxpy(10, 0.5, x.data(), y.data());
  expect("saxpy", y, [](int i) { return i < 10 ? 0.5 * i - 1 : -1; });
}

// Each is both an input and a result.
struct arrays {
  span<std::int8_t> i8;
  span<std::uint8_t> u8;
  span<short> i16;
  span<unsigned short> u16;
  span<unsigned> u32;
  span<long> i64;
  span<unsigned long> u64;
  span<double> f64;
  span<char> text;
  span<bool> flags;
};

[[cuke::kernel]] void each_type(const arrays &a, std::int8_t byte, short word,
                                long wide, double real, char letter,
                                bool flip) {
  launch(grid{1, a.i8.size()}, [&](thread t) {
    const unsigned i = t.thread_idx.x;
    a.i8[i] *= byte;
    a.u8[i] += byte;
    a.i16[i] *= word;
    a.u16[i] -= word;
    a.u32[i] -= 5;
    a.i64[i] *= wide;
    a.u64[i] = ~a.u64[i] / 3;
    a.f64[i] += real;
    a.text[i] = letter + i % 26;
    a.flags[i] = a.flags[i] != flip;
  });
}

void check_types() {
  constexpr int n = 37;
  const auto x = numbers(n, 0, 100);
  vector<std::int8_t> i8(x.begin(), x.end());
  vector<std::uint8_t> u8(x.begin(), x.end());
  vector<short> i16(x.begin(), x.end());
  vector<unsigned short> u16(x.begin(), x.end());
  vector<unsigned> u32(x.begin(), x.end());
  vector<long> i64(x.begin(), x.end());
  vector<unsigned long> u64(x.begin(), x.end());
  vector<double> f64(x.begin(), x.end());
  vector<char> text(n);
  bool flags[n] = {true, false, true};
  each_type({i8, u8, i16, u16, u32, i64, u64, f64, text, flags}, -7, 999,
            -5'000'000'000, 0x1p-40, 'a', true);
  expect("int8", i8, [&](int i) { return std::int8_t(x[i] * -7); });
  expect("uint8", u8, [&](int i) { return (x[i] + 249) % 256; });
  expect("int16", i16, [&](int i) { return short(x[i] * 999); });
  expect("uint16", u16, [&](int i) { return x[i] + 65536 - 999; });
  expect("uint32", u32, [&](int i) { return x[i] - 5U; });
  expect("int64", i64, [&](int i) { return x[i] * -5'000'000'000; });
  expect("uint64", u64, [&](int i) { return (~0UL - x[i]) / 3; });
  expect("double", f64, [&](int i) { return x[i] + 0x1p-40; });
  expect("char", text, [](int i) { return 'a' + i % 26; });
  expect("bool", flags, [](int i) { return i != 0 && i != 2; });
}

// What follows calls each function in a thread, and in a plain loop.
using results = std::array<long, 24>;

results casts(int a, int b) {
  const double real = a * 1.75;
  const long wide = a * 3'000'000'019L;
  return {std::int8_t(a * 50),
          std::uint8_t(a),
          short(a * 9000),
          int(wide),
          long(unsigned(a)),
          int(real),
          long(float(wide)),
          long(double(wide + b)),
          unsigned(std::fabs(real) * 2e8),
          bool(real),
          long(float(unsigned(b))),
          long(double(std::uint64_t(wide)) / 4096),
          static_cast<int>(float(a) / 4),
          std::bit_cast<int>(float(b))};
}

results operators(int a, int b) {
  const int by = b == 0 ? 1 : b;
  int up = a, down = a, all = a;
  const int before = up++, after = ++up, above = down--, below = --down;
  all += b, all *= 3, all -= 7, all /= 2, all %= 11;
  all <<= 4, all |= 5, all ^= b, all &= 0x3ff, all >>= 1;
  return {a + b,
          a - b,
          a * b,
          a / by,
          a % by,
          -a,
          +b,
          a << (b & 7),
          a >> (b & 3),
          unsigned(a) >> 28,
          a & b,
          a | b,
          a ^ b,
          ~a,
          !a,
          a && b,
          a || b,
          before,
          after,
          above,
          below,
          all,
          (a <=> b) < 0,
          (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) +
              32 * (a != b)};
}

enum class sign : char { negative = -1, zero, positive };

sign sign_of(int x) {
  if (x < 0)
    return sign::negative;
  return x == 0 ? sign::zero : sign::positive;
}

bool counted(long &calls, bool result) {
  ++calls;
  return result;
}

// Assigns to its parameters.
results control(int a, int b) {
  results r{};
  if (a > b)
    r[0] = 1;
  else if (a == b)
    r[0] = 2;
  else
    r[0] = 3;
  switch (sign_of(a)) {
  case sign::negative:
    r[1] += 10;
    [[fallthrough]];
  case sign::zero:
    r[1] += 5;
    break;
  default:
    r[1] = b;
  }
  r[2] = counted(r[3], a > 0) && counted(r[3], b > 0);
  r[4] = counted(r[5], a > 0) || counted(r[5], b > 0);
  for (int k = a; k < 12; k += 2) {
    if (k == b)
      continue;
    if (k > b + 6)
      break;
    r[6] += k;
  }
  do
    ++r[7];
  while (--b > 0);
  for (a = std::abs(a) + 1;; ++r[8]) {
    if (a == 1)
      break;
    a = a % 2 ? 3 * a + 1 : a / 2;
  }
  while (r[9] < r[8]) {
    if (r[9] * r[9] > 50)
      return r;
    ++r[9];
  }
  r[10] = 1;
  return r;
}

results local_arrays(int a, int b) {
  static constexpr int primes[] = {2, 3, 5, 7, 11};
  int zeros[6] = {}, none{}, table[3][4];
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 4; ++j)
      table[i][j] = a * i + j;
  int *rows[] = {table[2], table[0], table[1]};
  int **nested = rows;
  nested[(a + 9) % 3][(b + 9) % 4] = 99;
  zeros[(b + 9) % 6] = primes[(a + 9) % 5];
  results r{none};
  std::copy(zeros, zeros + 6, &r[1]);
  int next = 7;
  for (const auto &row : table)
    for (const int x : row)
      r[next++] = x;
  return r;
}

struct point {
  int x = 0, y = 0;
  point operator+(point other) const { return {x + other.x, y + other.y}; }
  int area() const { return x * y; }
};
struct square {
  short side;
  int area() const { return side * side; }
};

template <class Shape>
  requires requires(Shape shape) { shape.area(); }
int weighed(const Shape &shape) {
  if constexpr (std::is_same_v<Shape, square>)
    return 2 * shape.area();
  else
    return shape.area();
}

std::optional<int> half_of(int x) {
  return x % 2 ? std::nullopt : std::optional(x / 2);
}

results abstractions(int a, int b) {
  const auto [low, high, order] =
      std::tuple(std::min(a, b), std::max(a, b), sign_of(a - b));
  const auto scaled = [by = b](auto x) { return x * by; };
  return {weighed(point{a, b} + point{.y = 3}),
          weighed(square{short(a)}),
          low,
          high,
          int(order),
          half_of(a).value_or(-99),
          scaled(a),
          long(scaled(2.5))};
}

// CUDA has names of its own for these, and uses those of the variables.
results intrinsics(int a, int b) {
  const unsigned float4 = a * 0x01234567U, uint3 = b, min = float4 | 1;
  return {std::popcount(float4),    std::countl_zero(float4),
          std::countr_zero(float4), std::rotl(float4, b),
          __builtin_bswap32(min),   long(std::uint64_t(float4) * uint3 >> 32),
          std::clamp(a, -3, 4),     std::lround(a * 0.25),
          long(std::fma(a, b, 1)),  long(std::floor(a / 4.0F))};
}

template <results (*Function)(int, int)>
[[cuke::kernel]] void for_pairs(span<results> out) {
  launch(grid{19, 19}, [&](thread t) {
    out[t.global_x()] = Function(t.block_idx.x - 9, t.thread_idx.x - 9);
  });
}

template <results (*Function)(int, int)> void check_pairs(const char *what) {
  vector<results> out(19 * 19);
  for_pairs<Function>(out);
  vector<long> got, want;
  for (int i = 0; i < 19 * 19; ++i) {
    const results plain = Function(i / 19 - 9, i % 19 - 9);
    got.insert(got.end(), out[i].begin(), out[i].end());
    want.insert(want.end(), plain.begin(), plain.end());
  }
  expect(what, got, want);
}

template <class T> T gelu_of(T x) {
  return x * (1 + std::erf(x / std::numbers::sqrt2_v<T>)) / 2;
}

// Each type gets code of its own.
template <class T> [[cuke::kernel]] void gelu(vector<T> &x) {
  launch(grid{1, x.size()},
         [&](thread t) { x[t.thread_idx.x] = gelu_of(x[t.thread_idx.x]); });
}

template <class T> T mixture(T x) {
  return std::sin(x) + std::cos(x) * std::exp(-x) + std::log(x) + std::sqrt(x) +
         std::pow(x, T(1.5)) + std::tanh(x) + std::atan2(x, T(2)) +
         std::fmod(x, T(0.75));
}

[[cuke::kernel]] void math(span<float> single, span<double> twice) {
  launch(grid{1, single.size()}, [&](const thread &t) {
    const auto i = t.thread_idx.x;
    single[i] = mixture((i + 1) / 8.0F);
    twice[i] = mixture((i + 1) / 8.0);
  });
}

void check_math() {
  vector<float> single = {-1, 0, 1, 5};
  vector<double> twice = {-1, 0, 1, 5};
  gelu(single);
  gelu(twice);
  expect("gelu", single, vector{-0.1587, 0.0, 0.8413, 5.0}, 1e-4);
  expect("gelu of doubles", twice,
         vector{-0.158655253931, 0.0, 0.841344746069, 4.999998566742}, 1e-11);
  single.resize(40);
  twice.resize(40);
  math(single, twice);
  const auto want = [](int i) { return mixture((i + 1) / 8.0L); };
  expect("math", single, want, 2e-5);
  expect("math of doubles", twice, want, 1e-13);
}

long escape_time(double re, double im) {
  double x = 0, y = 0;
  long count = 0;
  while (count < 255 && std::fabs(x) <= 2 && std::fabs(y) <= 2) {
    const double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    ++count;
  }
  return count;
}

// Strict, since one fused product could change a count.
[[cuke::kernel, cuke::strict]] void mandelbrot(int side, span<long> counts) {
  launch(grid::covering(dim3(side, side)), [&](thread t) {
    const int x = t.global_x(), y = t.global_y();
    if (x < side && y < side)
      counts[y * side + x] = escape_time(x * 0.08 - 2, y * 0.08 - 2);
  });
}

struct particle {
  point place;
  double mass;
  bool moves;
  std::array<short, 3> history;
};

[[cuke::kernel]] void advance(vector<particle> &all, point step) {
  launch(grid::covering(all.size(), 32), [&, step](thread t) {
    if (t.global_x() >= all.size())
      return;
    particle own = all[t.global_x()];
    if (own.moves)
      own.place = own.place + step;
    own.mass /= 2;
    own.history[t.lane() % 3] = own.place.x;
    all[t.global_x()] = own;
  });
}

void check_structs() {
  vector<particle> all(45);
  for (int i = 0; i < 45; ++i)
    all[i] = {{i, -i}, double(i), i % 4 == 0, {7, 7, 7}};
  advance(all, {100, 200});
  bool right = true;
  for (int i = 0; i < 45; ++i) {
    const int moved = i % 4 == 0 ? 100 : 0;
    std::array<short, 3> history = {7, 7, 7};
    history[i % 32 % 3] = i + moved;
    right &= all[i].place.x == i + moved && all[i].place.y == 2 * moved - i &&
             all[i].mass == i / 2.0 && all[i].history == history;
  }
  expect("structs", right);
}

int main() {
  check_saxpy();
  check_types();
  check_pairs<casts>("casts");
  check_pairs<operators>("operators");
  check_pairs<control>("control flow");
  check_pairs<local_arrays>("local arrays");
  check_pairs<abstractions>("abstractions");
  check_pairs<intrinsics>("intrinsics");
  check_math();
  check_structs();
  vector<long> counts(50 * 50);
  mandelbrot(50, counts);
  expect("mandelbrot", counts, [](int i) {
    const int x = i % 50, y = i / 50;
    return escape_time(x * 0.08 - 2, y * 0.08 - 2);
  });
}
