// What Cuke's tensor language can do, feature by feature.
// RUN: %same_everywhere
// RUN: not grep device=original %t.trace
// REPORT: fused with the loop at column
#include "Inputs/tensors.h"

#include <algorithm>
#include <vector>

// An extent may be a constant, a scalar, an expression or an element.
[[cuke::kernel]] auto extents(int n, const integers &sizes) {
  return cuke::generate(shape(3, n, 2 * n - 1, sizes(1)),
                        [](auto a, auto b, auto c, auto d) {
                          return long(a + 10 * b + 100 * c + 1000 * d);
                        });
}

[[cuke::kernel]] tensor<double, 2> elementwise(const tensor<double, 2> &a,
                                               const matrix &b) {
  return cuke::maximum(a + b, a * b) - cuke::minimum(a, 2) / 4 + abs(b);
}

[[cuke::kernel]] integers divisions(const integers &a, const integers &b) {
  return a / b + 100 * floor_divide(a, b) +
         10000 * cuke::cast<int>(round(cuke::cast<float>(a) / 2));
}

[[cuke::kernel]] matrix scale_rows(const matrix &a, const vector &by) {
  return a * by(all, new_axis);
}

[[cuke::kernel]] matrix add(const matrix &a, const matrix &b) { return a + b; }

[[cuke::kernel]] matrix gather_pairs(const cube &a, const integers &rows,
                                     const integers &columns) {
  return cuke::take<1>(a[1][rows + 1], columns);
}

[[cuke::kernel]] vector shifted(const vector &a) {
  return cuke::concatenate(vector(1), a(slice(0, -1))) +
         a(slice(none, none, -1));
}

// The bounds of a slice come from data.
[[cuke::kernel]] vector csr_rows(const vector &values, const integers &starts) {
  return cuke::generate(shape(starts.size() - 1), [&](index_t i) {
    return sum(values(slice(starts(i), starts(i + 1))));
  });
}

[[cuke::kernel]] matrix views(const matrix &a) {
  const auto split = cuke::reshape(a, a.extent(0), -1, 2);
  const auto repeated = cuke::broadcast_to(
      cuke::transpose<2, 0, 1>(split)(new_axis), shape(3, 2, a.extent(0), 4));
  return cuke::reshape(repeated * 1, 6, -1);
}

[[cuke::kernel]] matrix apply_to_columns(const matrix &a, const matrix &b,
                                         const vector &weights) {
  return cuke::map_axis<1>(a, cuke::transpose(b), [&](auto x, auto y) {
    return x * dot(y, weights) + cuke::map(x, [](float v) { return v * v; });
  });
}

[[cuke::kernel]] matrix apply_if(const matrix &a, const vector &key) {
  const matrix kept =
      cuke::map_if(a, key > 0, [](auto row) { return row * 2; });
  return kept + kept.extent(0);
}

[[cuke::kernel]] vector ragged(const matrix &a, const integers &lengths) {
  return cuke::concat_map(cuke::offsets(lengths),
                          [&](index_t i, index_t k) { return a(i, k) + 1; });
}

[[cuke::kernel]] matrix reductions(const cube &a) {
  return cuke::sum<0>(a) + 100 * cuke::max<0>(a * 0x1p40F) / 0x1p40F +
         cuke::min<0>(a) +
         cuke::reduce<0>(a, 1, [](float x, float y) { return x + y; });
}

// A sparse matrix in coordinates, times a dense one.
[[cuke::kernel]] matrix coo_product(const vector &values, const integers &rows,
                                    const integers &columns, const matrix &x,
                                    int height) {
  return cuke::sum_by_key(values(all, new_axis) * x[columns], rows, height);
}

[[cuke::kernel]] auto extremes_by_key(const integers &a, const integers &keys) {
  return std::pair(cuke::min_by_key(a, keys, 3), cuke::max_by_key(a, keys, 3));
}

[[cuke::kernel]] auto scans(const matrix &a) {
  return std::tuple(cuke::inclusive_scan<1>(a), cuke::exclusive_scan<0>(a),
                    cuke::offsets<1>(a));
}

[[cuke::kernel]] matrix products(const matrix &a, const matrix &b) {
  return cuke::einsum<"ij,jk->ik">(a, b) +
         cuke::einsum<"ij->i">(a)(all, new_axis) + matmul(a, b) +
         cuke::einsum<"jk,jk">(b, b);
}

// Unlike in Cuke, the right side is read before the left is written.
[[cuke::kernel]] void assignments(vector &a, vector &b) {
  a(slice(1)) = a(slice(0, -1)) + 1;
  b.fill(3);
  b(slice(0, none, 2)) += a(slice(0, none, 2));
}

// Cuke's inline code is ordinary C++.
[[cuke::kernel]] integers intersect(const integers &a, const integers &b) {
  return cuke::filter(
      a, [&](int x) { return std::binary_search(b.begin(), b.end(), x); });
}

// So are its custom operators.
auto bvv(const auto &a, const auto &b) { return cuke::sum<1>(a * b); }
auto bsv(const auto &s, const auto &v) { return s(all, new_axis) * v; }
auto bvm(const auto &v, const auto &m) {
  return cuke::einsum<"bi,bij->bj">(v, m);
}
auto bov(const auto &a, const auto &b) {
  return cuke::einsum<"bi,bj->bij">(a, b);
}

[[cuke::kernel]] matrix composed(const matrix &a, const matrix &b) {
  return bsv(bvv(a, b), a) + bvm(a, bov(a, b));
}

void check_elements() {
  const integers sizes = {9, 4};
  expect("extents", extents(5, sizes), shape(3, 5, 9, 4),
         [](auto a, auto b, auto c, auto d) {
           return a + 10 * b + 100 * c + 1000 * d;
         });
  const auto a = numbers<double>(shape(37, 53));
  const matrix b = numbers(shape(37, 53));
  expect("elementwise", elementwise(a, b), a.shape(), [&](auto i, auto j) {
    const double x = a(i, j), y = b(i, j);
    return std::max(x + y, x * y) - std::min(x, 2.0) / 4 + std::abs(y);
  });
  expect("divisions", all_of(divisions({7, -7, 7, -7, 5}, {2, 2, -2, -2, 3}) ==
                             integers{40303, -40403, 39597, -39697, 20101}));

  const vector by = numbers(shape(37));
  expect("scale_rows", scale_rows(b, by), b.shape(),
         [&](auto i, auto j) { return b(i, j) * by(i); });
  const matrix column = numbers(shape(37, 1)), row = numbers(shape(1, 53));
  expect("stretched columns", add(b, column), b.shape(),
         [&](auto i, auto j) { return b(i, j) + column(i, 0); });
  expect("both stretched", add(column, row), b.shape(),
         [&](auto i, auto j) { return column(i, 0) + row(0, j); });
}

void check_subscripts() {
  const cube a = numbers(shape(3, 20, 30));
  const integers rows = numbers<int>(shape(41), -1, 18);
  const integers columns = numbers<int>(shape(17), -30, 29);
  expect("gather_pairs", gather_pairs(a, rows, columns), shape(41, 17),
         [&](auto i, auto j) {
           return a(1, rows(i) + 1, (columns(j) + 30) % 30);
         });
  const vector v = numbers(shape(99));
  expect("shifted", shifted(v), v.shape(),
         [&](auto i) { return (i ? v(i - 1) : 0) + v(98 - i); });
  const integers starts = {0, 3, 3, 50, 99};
  expect("csr_rows", csr_rows(v, starts), shape(4), [&](auto i) {
    return total(starts(i + 1) - starts(i),
                 [&](auto k) { return v(starts(i) + k); });
  });
  const matrix m = numbers(shape(6, 8));
  expect("views", views(m), shape(6, 24),
         [&](auto i, auto j) { return m(j / 4, j % 4 * 2 + i % 2); });
}

void check_apply() {
  const matrix a = numbers(shape(19, 33)), b = numbers(shape(33, 21));
  const vector weights = numbers(shape(21)), key = numbers(shape(19));
  expect("apply_to_columns", apply_to_columns(a, b, weights), shape(33, 19),
         [&](auto j, auto i) {
           return a(i, j) * a(i, j) + a(i, j) * total(21, [&](auto k) {
                                        return b(j, k) * weights(k);
                                      });
         });
  std::vector<index_t> kept;
  std::vector<float> pieces;
  const integers lengths = numbers<int>(shape(19), 0, 33);
  for (index_t i = 0; i < 19; ++i) {
    if (key(i) > 0)
      kept.push_back(i);
    for (index_t k = 0; k < lengths(i); ++k)
      pieces.push_back(a(i, k) + 1);
  }
  expect(
      "apply_if", apply_if(a, key), shape(kept.size(), 33),
      [&](auto i, auto j) { return a(kept[i], j) * 2 + float(kept.size()); });
  expect("ragged", ragged(a, lengths), shape(pieces.size()),
         [&](auto i) { return pieces[i]; });
}

void check_folds() {
  const cube c = numbers(shape(2, 9, 35));
  expect("reductions", reductions(c), shape(9, 35), [&](auto i, auto j) {
    const float x = c(0, i, j), y = c(1, i, j);
    return x + y + 100 * std::max(x, y) + std::min(x, y) + (1 + x + y);
  });
  const vector values = numbers(shape(300));
  const integers rows = numbers<int>(shape(300), 0, 39);
  const integers columns = numbers<int>(shape(300), 0, 18);
  const matrix a = numbers(shape(19, 33)), b = numbers(shape(33, 21));
  expect("coo_product", coo_product(values, rows, columns, a, 41),
         shape(41, 33), [&](auto i, auto j) {
           return total(300, [&](auto k) {
             return rows(k) == i ? values(k) * a(columns(k), j) : 0;
           });
         });
  const integers items = cuke::arange<int>(90'000);
  const auto [least, most] = extremes_by_key(items, items % 2 * 2);
  expect("extremes_by_key",
         all_of(least == integers{0, 2147483647, 1}) &&
             all_of(most == integers{89'998, -2147483647 - 1, 89'999}));

  const auto [inclusive, exclusive, bounds] = scans(a);
  const auto along_row = [&](auto i, auto count) {
    return total(count, [&](auto k) { return a(i, k); });
  };
  expect("inclusive", inclusive, a.shape(),
         [&](auto i, auto j) { return along_row(i, j + 1); });
  expect("exclusive", exclusive, a.shape(), [&](auto i, auto j) {
    return total(i, [&](auto k) { return a(k, j); });
  });
  expect("offsets", bounds, shape(19, 34), along_row);
  const double squares =
      total(b.size(), [&](auto k) { return b.data()[k] * b.data()[k]; });
  expect("products", products(a, b), shape(19, 21), [&](auto i, auto j) {
    return 2 * total(33, [&](auto k) { return a(i, k) * b(k, j); }) +
           along_row(i, 33) + squares;
  });
}

void check_statements() {
  const vector old = numbers(shape(75));
  vector a = old, b(75);
  assignments(a, b);
  const auto moved = [&](auto i) { return i ? old(i - 1) + 1 : old(0); };
  expect("overlapping assignment", a, a.shape(), moved);
  expect("fill and update", b, b.shape(),
         [&](auto i) { return i % 2 ? 3 : 3 + moved(i); });
  expect("intersect",
         all_of(intersect({9, 4, 4, 1, 7}, {1, 2, 4, 8}) == integers{4, 4, 1}));
  const matrix x = numbers(shape(23, 18), -3, 3), y = numbers(x.shape(), -3, 3);
  expect("composed", composed(x, y), x.shape(), [&](auto i, auto j) {
    return total(18, [&](auto k) {
      return x(i, k) * (y(i, k) * x(i, j) + x(i, k) * y(i, j));
    });
  });
}

int main() {
  check_elements();
  check_subscripts();
  check_apply();
  check_folds();
  check_statements();
}
