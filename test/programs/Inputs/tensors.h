// Inputs for tensor programs, and checks of their results against formulas. The
// numbers are small and whole, so that sums are exact in any order.
#include <cstdio>
#include <cstdlib>
#include <cuke/cuke.h>

using cuke::all;
using cuke::index_t;
using cuke::new_axis;
using cuke::none;
using cuke::shape;
using cuke::slice;
using cuke::tensor;
using cuke::view;

using vector = tensor<float, 1>;
using matrix = tensor<float, 2>;
using cube = tensor<float, 3>;
using integers = tensor<int, 1>;

template <class T = float, int Rank>
tensor<T, Rank> numbers(const shape<Rank> &extents, int low = -9,
                        int high = 9) {
  static unsigned state = 1;
  return cuke::generate(extents, [&](auto...) {
    state = state * 1664525u + 1013904223u;
    return T(low + int(state >> 8) % (high - low + 1));
  });
}

inline void expect(const char *what, bool holds) {
  if (!holds) {
    std::printf("wrong: %s\n", what);
    std::exit(1);
  }
  std::printf("%s\n", what);
}

// The element of `got` at each index must be `formula` of it.
template <class A, int Rank, class Formula>
void expect(const char *what, const A &got, const shape<Rank> &extents,
            Formula formula) {
  bool right = got.shape() == extents;
  if (right)
    cuke::generate(extents, [&](auto... index) {
      return right &= got(index...) == formula(index...);
    });
  expect(what, right);
}

template <class Term> double total(index_t count, Term term) {
  double sum = 0;
  for (index_t k = 0; k < count; ++k)
    sum += term(k);
  return sum;
}
