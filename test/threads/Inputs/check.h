// Inputs for programs of thread kernels, and checks of their results. The
// numbers are small and whole, so that sums are exact in any order.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cuke/cuke.h>
#include <vector>

using cuke::dim3;
using cuke::grid;
using cuke::launch;
using cuke::thread;
using std::size_t;
using std::span;
using std::vector;

template <class T = int>
vector<T> numbers(size_t count, int low = -9, int high = 9) {
  static unsigned state = 1;
  vector<T> values(count);
  for (T &value : values) {
    state = state * 1664525u + 1013904223u;
    value = T(low + int(state >> 8) % (high - low + 1));
  }
  return values;
}

inline void expect(const char *what, bool holds) {
  std::printf(holds ? "%s\n" : "wrong: %s\n", what);
}

// Element `i` of `got` must be `formula(i)`, give or take `tolerance`.
template <class Range, class Formula>
void expect(const char *what, const Range &got, const Formula &formula,
            double tolerance = 0) {
  int i = 0;
  for (const auto &element : got) {
    // A long double holds any integer of 64 bits.
    const long double is = +element, want = +formula(i);
    if (is != want && !(std::fabs(is - want) <= tolerance) &&
        !(std::isnan(is) && std::isnan(want))) {
      std::printf("wrong: %s: [%d] is %.20Lg, not %.20Lg\n", what, i, is, want);
      return;
    }
    ++i;
  }
  expect(what, i > 0);
}

template <class Range, class T>
void expect(const char *what, const Range &got, const vector<T> &want,
            double tolerance = 0) {
  if (size_t(got.size()) != want.size())
    expect(what, false);
  else
    expect(what, got, [&](int i) { return want[i]; }, tolerance);
}

template <class Term> double total(int count, const Term &term) {
  double sum = 0;
  for (int k = 0; k < count; ++k)
    sum += term(k);
  return sum;
}

// For calls that launch nothing, or that no GPU can run.
template <class Calls> void on_host(const Calls &calls) {
  std::fputs("host begins\n", stderr);
  try {
    calls();
  } catch (const std::invalid_argument &error) {
    std::printf("invalid_argument: %s\n", error.what());
  }
  std::fputs("host ends\n", stderr);
}
