// Bad shapes and indices throw what the plain library throws, before the user's
// data changes. Empty tensors are no error.
// RUN: %same_everywhere
// RUN: FileCheck %s < %t.want
// RUN: not grep device=original %t.trace
// REPORT: threaded
#include "Inputs/tensors.h"

[[cuke::kernel]] matrix add(const matrix &a, const matrix &b) {
  return sqrt(a * a) + b;
}

[[cuke::kernel]] matrix product(const matrix &a, const matrix &b) {
  return matmul(a, b);
}

[[cuke::kernel]] void gather_into(matrix &out, const matrix &table,
                                  const integers &rows) {
  out(all, all) = table[rows] * 2;
}

[[cuke::kernel]] float row_sum(const matrix &a, int row, int step) {
  return sum(a(row, slice(0, none, step)));
}

[[cuke::kernel]] vector reshaped(const matrix &a, int length) {
  return cuke::reshape(a + 1, length);
}

[[cuke::kernel]] vector by_key(const vector &a, const integers &keys) {
  return cuke::sum_by_key(a, keys, 4);
}

// The steps before the one that throws have their effect.
[[cuke::kernel]] void steps(vector &a, const vector &b) {
  for (int step = 0; step < 9; ++step)
    a = a(slice(1)) + b(slice(0, 40 - step - step / 3));
}

[[cuke::kernel]] auto summaries(const matrix &a) {
  return std::tuple(sum(a), cuke::sum<0>(a), cuke::inclusive_scan<1>(a),
                    cuke::filter(a, [](float x) { return x > 0; }),
                    matmul(cuke::transpose(a), a));
}

[[cuke::kernel]] vector row_maxima(const matrix &a) { return cuke::max<1>(a); }

void attempt(const auto &action) {
  try {
    action();
    std::puts("no error");
  } catch (const std::invalid_argument &error) {
    std::printf("invalid_argument: %s\n", error.what());
  } catch (const std::out_of_range &error) {
    std::printf("out_of_range: %s\n", error.what());
  }
}

void check_errors() {
  const matrix a = numbers(shape(30, 40)), b = numbers(shape(30, 41));
  // CHECK: invalid_argument: cuke: operator +: the shapes (30, 40) and (30, 41)
  attempt([&] { add(a, b); });
  // CHECK: invalid_argument: cuke: matmul: axis 1 of the shape (30, 40) does
  attempt([&] { product(a, b); });
  // CHECK: out_of_range: cuke: subscript: the index -31 is out of range
  attempt([&] { row_sum(a, -31, 1); });
  // CHECK: invalid_argument: cuke: slice: the step is 0
  attempt([&] { row_sum(a, 2, 0); });
  // CHECK: invalid_argument: cuke: reshape: the shape (30, 40) cannot become (7)
  attempt([&] { reshaped(a, 7); });
  // CHECK: out_of_range: cuke: scatter_reduce: the index 4 at position 1
  attempt([&] { by_key({1, 2, 3}, {0, 4, -1}); });

  integers rows = numbers<int>(shape(5000), -30, 29);
  matrix out = cuke::full(shape(5000, 40), 7.0F);
  rows(4321) = 30;
  rows(4999) = -77;
  // CHECK: out_of_range: cuke: gather: the index 30 at position 4321 of
  attempt([&] { gather_into(out, a, rows); });
  // CHECK: invalid_argument: cuke: assignment: the shape (2, 40) does not
  attempt([&] { gather_into(out, a, {1, 2}); });
  expect("unchanged", all_of(out == 7));

  vector shrinking(41);
  // CHECK: invalid_argument: cuke: operator +: the shapes (37) and (36)
  attempt([&] { steps(shrinking, cuke::full(shape(50), 1.0F)); });
  expect("three steps", shrinking, shape(38), [](auto) { return 3; });
}

void check_empty() {
  for (const shape<2> extents : {shape(0, 5), shape(5, 0), shape(0, 0)}) {
    const matrix a(extents);
    const auto [whole, columns, scanned, kept, gram] = summaries(a);
    const auto zero = [](auto...) { return 0; };
    expect("empty", whole == 0 && scanned.shape() == extents && kept.empty() &&
                        add(a, a).shape() == extents);
    expect("column sums", columns, shape(extents[1]), zero);
    expect("gram", gram, shape(extents[1], extents[1]), zero);
  }
  expect("no rows", row_maxima(matrix(0, 5)).empty());
  // CHECK: invalid_argument: cuke: max: there is no element to take
  attempt([] { row_maxima(matrix(5, 0)); });
  expect("made by default", add(matrix(), matrix()).empty());
}

int main() {
  check_errors();
  check_empty();
}
