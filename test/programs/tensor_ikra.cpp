// What Ikra's parallel arrays can do, feature by feature.
// RUN: %same_everywhere
// RUN: not grep device=original %t.trace
// RUN: FileCheck %s --check-prefix=LAUNCHES < %t.trace
// RUN: FileCheck %s --check-prefix=LAUNCHES < %t.sim.trace
// REPORT: fused with the loop
#include "Inputs/tensors.h"

#include <algorithm>
#include <variant>
#include <vector>

using grid = tensor<int, 2>;

[[cuke::kernel]] grid create(view<const int, 2> wrapped) {
  return cuke::generate(wrapped.shape(), [&](index_t i, index_t j) {
    return wrapped(i, j) + int(i * j);
  });
}

// LAUNCHES: cuke: combine device={{cpu|sim}} launches=1
[[cuke::kernel]] integers combine(const integers &a, const integers &b,
                                  const integers &c) {
  const auto mixed =
      cuke::map(a, b, c, [](int x, int y, int z) { return x * y - z; });
  return where((a < b) ^ (b >= c) || a == c, mixed & 6, mixed | a);
}

[[cuke::kernel]] grid with_index(const grid &a, int axis) {
  const auto scaled = cuke::map_with_index(
      a, [](int x, index_t i, index_t j) { return x * int(i - j); });
  return cuke::stencil(scaled, cuke::border::constant(0),
                       [&](auto v) { return v(0, 1) + int(v.index(axis)); });
}

// LAUNCHES: cuke: zipped device={{cpu|sim}} launches=1
[[cuke::kernel]] double zipped(const integers &a, const vector &b) {
  return sum(cuke::map(zip(zip(a, b), a), [](const auto &item) {
    const auto &[x, y] = std::get<0>(item);
    return double(x) * y + std::get<1>(item);
  }));
}

[[cuke::kernel]] auto pairs(const integers &a, const vector &b) {
  return zip(a + 1, b);
}

// x -> scale * x + shift. Composing these does not commute.
struct affine {
  unsigned scale, shift;
  bool operator==(const affine &) const = default;
};
constexpr auto then = [](affine f, affine g) {
  return affine{f.scale * g.scale, f.shift * g.scale + g.shift};
};
constexpr auto as_affine = [](int x) {
  return affine{unsigned(2 * x + 1), unsigned(x)};
};

[[cuke::kernel]] affine compose(const integers &a) {
  return cuke::reduce(cuke::map(a, as_affine), affine{1, 0}, then);
}

[[cuke::kernel]] auto compose_each(const integers &a) {
  return cuke::inclusive_scan(cuke::map(a, as_affine), then);
}

[[cuke::kernel]] grid by_offsets(const grid &a) {
  return cuke::stencil(a, {{-1, 0}, {0, 2}, {1, -1}}, 77,
                       [](int p, int q, int r) { return p + 2 * q + 3 * r; });
}

[[cuke::kernel]] grid by_neighbourhood(const grid &a, int side) {
  const auto cross = cuke::stencil(a, cuke::neighbourhood<2, 1>, 0,
                                   [](auto... x) { return (x + ...); });
  return cross + cuke::stencil(a, cuke::neighbourhood<2, 2>, 0,
                               [&](auto v) { return v(side, -side); });
}

[[cuke::kernel]] grid borders(const grid &a) {
  const auto corner = [](auto v) { return v(-2, 1) - v(1, -30); };
  return cuke::stencil(a, cuke::border::clamp, corner) +
         100 * cuke::stencil(a, cuke::border::wrap, corner);
}

// LAUNCHES: cuke: fused device={{cpu|sim}} launches=1
[[cuke::kernel]] integers fused(const integers &a) { return (a + 1) * 2 + a; }

// LAUNCHES: cuke: kept device={{cpu|sim}} launches={{[12]}}
[[cuke::kernel]] integers kept(const integers &a) {
  return cuke::keep(a + 1) * 2 + a;
}

[[cuke::kernel]] int to_threshold(integers &a, long limit) {
  int steps = 0;
  for (; sum(a) < limit; ++steps)
    a = cuke::stencil(a, cuke::neighbourhood<1>, 1,
                      [](auto v) { return v(-1) - v(0) - v(1) + 7; });
  return steps;
}

[[cuke::kernel]] cube himeno(cube p, int steps) {
  for (int step = 0; step < steps; ++step)
    p = cuke::stencil(p, cuke::neighbourhood<3, 2>, 0, [](auto... x) {
      static_assert(sizeof...(x) == 19);
      return (x + ...) / 16;
    });
  return p;
}

struct particle {
  float mass;
  int partner;
  double place;
  double moment() const { return mass * place; }
  bool operator==(const particle &) const = default;
};
// NOLINTNEXTLINE(readability-identifier-naming): looked up in the root config.
CUKE_SOA(particle, mass, partner, place);

template <class Particles> [[cuke::kernel]] double move(Particles &all) {
  for (index_t i = 0; i < all.size(); ++i)
    all(i).place += all(all(i).partner).mass;
  all = cuke::map(all, [](particle p) {
    p.mass *= 2;
    return p;
  });
  return sum(cuke::map(all, [](const particle &p) { return p.moment(); }));
}

// A value of several types.
[[cuke::kernel]] vector dynamic(const integers &a) {
  using either = std::variant<std::monostate, int, float>;
  const auto values = cuke::map(a, [](int x) {
    return x == 0 ? either() : x < 0 ? either(x) : either(float(x) / 2);
  });
  return cuke::map(values, [](const either &v) {
    if (const int *whole = std::get_if<int>(&v))
      return float(*whole);
    return v.index() ? *std::get_if<float>(&v) : 99.0F;
  });
}

int collatz_steps(int x, int most) {
  int steps = 0;
  while (x != 1) {
    x = x % 2 ? 3 * x + 1 : x / 2;
    if (++steps == most)
      break;
  }
  return steps;
}

[[cuke::kernel]] integers language(const integers &a, const int *table,
                                   int most) {
  return cuke::map(a, [=](int x) {
    if (x < 1)
      return table[-x];
    do
      x += 5;
    while (x % 3);
    return collatz_steps(x, most);
  });
}

[[cuke::kernel]] auto math(const tensor<double, 1> &x) {
  return erf(x) + cbrt(x) + hypot(x, 2) + ldexp(x, 3) + atan2(x, 3) + tanh(x) +
         pow(abs(x), 1.5) + log1p(exp(x)) + sin(x) * cos(x);
}

void check_maps() {
  std::vector<int> memory(35 * 29, 4);
  expect("create", create(view(memory, 35, 29)), shape(35, 29),
         [](auto i, auto j) { return 4 + i * j; });
  const integers a = numbers<int>(shape(70'001)), b = numbers<int>(a.shape()),
                 c = numbers<int>(a.shape());
  expect("combine", combine(a, b, c), a.shape(), [&](auto i) {
    const int mixed = a(i) * b(i) - c(i);
    return (a(i) < b(i)) != (b(i) >= c(i)) || a(i) == c(i) ? mixed & 6
                                                           : mixed | a(i);
  });
  const grid g = numbers<int>(shape(21, 34));
  for (const int axis : {0, 1})
    expect("with_index", with_index(g, axis), g.shape(), [&](auto i, auto j) {
      return (j < 33 ? g(i, j + 1) * (i - j - 1) : 0) + (axis ? j : i);
    });
  const vector v = numbers(a.shape());
  expect("zipped", zipped(a, v) == total(a.size(), [&](auto i) {
                     return a(i) * v(i) + a(i);
                   }));
  expect("pairs", pairs(a, v), a.shape(),
         [&](auto i) { return std::tuple(a(i) + 1, v(i)); });
  const auto formula = [&](auto i) { return 3 * a(i) + 2; };
  expect("fused", fused(a), a.shape(), formula);
  expect("kept", kept(a), a.shape(), formula);
}

void check_folds() {
  for (const int count : {0, 1, 2, 511, 513, 4096, 25'477}) {
    const integers a = numbers<int>(shape(count));
    affine so_far = {1, 0};
    expect("compose_each", compose_each(a), a.shape(),
           [&](auto i) { return so_far = then(so_far, as_affine(a(i))); });
    expect("compose", compose(a) == so_far);
  }
}

void check_stencils() {
  const grid a = numbers<int>(shape(13, 27));
  expect("by_offsets", by_offsets(a), a.shape(), [&](auto i, auto j) {
    return i < 1 || i > 11 || j < 1 || j > 24
               ? 77
               : a(i - 1, j) + 2 * a(i, j + 2) + 3 * a(i + 1, j - 1);
  });
  expect("by_neighbourhood", by_neighbourhood(a, -1), a.shape(),
         [&](auto i, auto j) {
           return i < 1 || i > 11 || j < 1 || j > 25
                      ? 0
                      : a(i - 1, j) + a(i, j - 1) + a(i, j) + a(i, j + 1) +
                            a(i + 1, j) + a(i - 1, j + 1);
         });
  expect("borders", borders(a), a.shape(), [&](long i, long j) {
    return a(std::max(i - 2, 0L), std::min(j + 1, 26L)) -
           a(std::min(i + 1, 12L), 0) +
           100 * (a((i + 11) % 13, (j + 1) % 27) -
                  a((i + 1) % 13, (j + 24) % 27));
  });
}

void check_host_sections() {
  std::vector<int> now(9021);
  for (std::size_t j = 0; j < now.size(); ++j)
    now[j] = int(j % 2);
  integers a = view(now);
  int steps = 0;
  for (; total(9021, [&](auto j) { return now[j]; }) < 1e6; ++steps) {
    std::vector<int> next(now.size(), 1);
    for (std::size_t j = 1; j + 1 < now.size(); ++j)
      next[j] = now[j - 1] - now[j] - now[j + 1] + 7;
    now = next;
  }
  expect("steps to threshold", to_threshold(a, 1'000'000) == steps);
  expect("to_threshold", a, a.shape(), [&](auto j) { return now[j]; });

  const cube p = himeno(cuke::full(shape(9, 7, 21), 256.0F), 2);
  expect("himeno",
         p(4, 3, 10) == 361 && p(0, 3, 10) == 0 && p(1, 3, 10) == 14 * 19);
}

void check_language() {
  tensor<particle, 1> whole = cuke::generate(shape(500), [](index_t i) {
    return particle{float(i % 7), int(i * 3 % 500), double(i)};
  });
  cuke::soa_tensor<particle, 1> split = whole;
  const double want =
      total(500, [](auto i) { return 2 * (i % 7) * (i + i * 3 % 500 % 7); });
  expect("structs", move(whole) == want && move(split) == want);
  expect("struct of arrays", whole, shape(500),
         [&](auto i) { return particle(split(i)); });

  const integers a = numbers<int>(shape(333));
  expect("dynamic", dynamic(a), a.shape(), [&](auto i) {
    return a(i) == 0 ? 99 : a(i) < 0 ? a(i) : a(i) / 2.0;
  });
  const int table[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
  expect("language", language(a, table, 15), a.shape(), [&](auto i) {
    const int x = a(i);
    return x < 1 ? table[-x] : collatz_steps(x + 5 * (x % 3 ? x % 3 : 3), 15);
  });
  const tensor<double, 1> x = numbers<double>(shape(50)) / 4;
  const auto error = cuke::map(math(x), x, [](double got, double v) {
    return got - (std::erf(v) + std::cbrt(v) + std::hypot(v, 2) + 8 * v +
                  std::atan2(v, 3) + std::tanh(v) + std::pow(std::abs(v), 1.5) +
                  std::log1p(std::exp(v)) + std::sin(2 * v) / 2);
  });
  expect("math", norm_inf(error) < 1e-12);
}

int main() {
  check_maps();
  check_folds();
  check_stencils();
  check_host_sections();
  check_language();
}
