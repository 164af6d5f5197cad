// What the kernels of tensors.py use, and the inputs they are given.
#include <cstdio>
#include <cuke/cuke.h>

using cuke::all;
using cuke::index_t;
using cuke::new_axis;
using cuke::none;
using cuke::shape;
using cuke::slice;
using vector = cuke::tensor<unsigned, 1>;
using matrix = cuke::tensor<unsigned, 2>;

#define PARAMETERS                                                             \
  matrix &a, const matrix &b, cuke::view<unsigned, 2> w, const matrix &t,      \
      const matrix &column, const vector &r, const vector &c,                  \
      const cuke::tensor<int, 1> &rows, unsigned s, int steps,                 \
      const cuke::tensor<unsigned, 3> &cube

constexpr auto near = [](auto v) { return v(-1, 0) + 3 * v(0, 2) - v(1, -1); };
constexpr auto add = [](auto... x) { return (x + ...); };
auto narrow(const auto &x) { return cuke::cast<unsigned>(x); }

inline unsigned state;

template <int Rank> cuke::tensor<unsigned, Rank> noise(shape<Rank> extents) {
  return cuke::generate(extents, [](auto...) {
    return (state = state * 1664525U + 1013904223U) >> 12;
  });
}

inline void print(const matrix &x) {
  unsigned hash = 0;
  for (const unsigned element : x)
    hash = hash * 31 + element;
  std::printf(" (%td, %td) %u", x.extent(0), x.extent(1), hash);
}

enum class twist : char { plain, aliased, strided, stretched, mismatched };

inline void check(matrix (*kernel)(PARAMETERS), index_t n, index_t m,
                  twist how) {
  matrix a = noise(shape(n, m)), wide = noise(shape(n, 2 * m));
  const matrix b = noise(shape(how == twist::stretched ? 1 : n, m)),
               t = noise(shape(m, n + (how == twist::mismatched)));
  // A view of `a` would dangle once a kernel assigns to that.
  const auto w = wide(all, slice(0, how == twist::strided ? 2 * m : m,
                                 how == twist::strided ? 2 : 1));
  const auto rows = cuke::cast<int>(noise(shape(n)) % unsigned(n + !n));
  try {
    print(kernel(a, how == twist::aliased ? a : b, w, t, noise(shape(n, 1)),
                 noise(shape(m)), noise(shape(n)), rows, 5, int(n % 4),
                 noise(shape(3, m, m))));
  } catch (const std::exception &error) {
    std::printf(" %s", error.what());
  }
  print(a);
  print(wide);
  std::puts("");
}

inline void check(matrix (*kernel)(PARAMETERS)) {
  state = 1;
  for (const shape<2> size : {shape(0, 3), shape(1, 1), shape(2, 1),
                              shape(3, 2), shape(7, 19), shape(131, 150)})
    check(kernel, size[0], size[1], twist::plain);
  for (const twist how :
       {twist::aliased, twist::strided, twist::stretched, twist::mismatched})
    check(kernel, 18, 37, how);
}
