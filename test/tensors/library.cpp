// The library by itself: printing, views, iterators and value semantics.
// DEFINE: %{checks} = -fsanitize=address,undefined -fno-sanitize-recover
// RUN: %gxx -O0 -Wall -Wextra -Wshadow -Werror %{checks} %cuke_include %s -o %t
// RUN: %t | FileCheck %s
// RUN: %cxx -Wall -Wextra -Werror -fno-exceptions %cuke_include %s -o %t
// RUN: %t | FileCheck %s
#include <algorithm>
#include <cuke/cuke.h>
#include <iomanip>
#include <iostream>
#include <span>
#include <vector>

using cuke::slice;
using cuke::tensor;
using cuke::view;

void show(const auto &x) { std::cout << x << '\n'; }

void check_printing() {
  // CHECK:      {{\[\[\[}}0 1]
  // CHECK-NEXT:   [2 3]]
  // CHECK-EMPTY:
  // CHECK-NEXT:  {{\[\[}}4 5]
  // CHECK-NEXT:   [6 7]]]
  show(cuke::reshape(cuke::arange<unsigned char>(8), 2, 2, 2));
  // CHECK-NEXT: [0 1 2 ... 1997 1998 1999]
  show(cuke::arange(2000));
  // CHECK-NEXT: [] (0, 3) [false true] [(0, 0) (1, 0.5)]
  const tensor<float, 1> halves = {0, 0.5};
  std::cout << tensor<int, 2>(0, 3) << ' ' << cuke::shape(0, 3) << ' '
            << (halves > 0) << ' ' << zip(cuke::arange(2), halves) << '\n';
  // CHECK-NEXT: [__0 0.5]
  std::cout << std::setfill('_') << std::setw(3) << halves << '\n';
}

void check_views() {
  std::vector<int> memory = {5, 0, 3, 0, 9, 0, 1, 0};
  const view every_other(memory.data(), cuke::shape(4), cuke::point(2));
  std::sort(every_other.begin(), every_other.end());
  // CHECK-NEXT: [1 0 3 0 5 0 9 0]
  show(view(std::span(memory)));
  const view grid(memory, 2, 4);
  grid(cuke::all, 1) = 7;
  grid[1] += grid[0];
  // CHECK-NEXT: 1 6 7 14 3 12 0 0
  for (const int x : cuke::transpose(grid))
    std::cout << x << ' ';
  std::cout << '\n';
  grid[0] = grid[0](slice(cuke::none, cuke::none, -1));
  // CHECK-NEXT: [0 3 7 1] [] [12 0]
  std::cout << grid[0] << ' ' << grid[0](slice(3, 1)) << ' '
            << grid[1](slice(-2, 99)) << '\n';
}

auto from_temporaries() {
  const tensor<int, 1> a = {1, 2, 3};
  return cuke::transpose(cuke::reshape(a + a, 3, 1))(0, slice(1));
}

void check_values() {
  // CHECK-NEXT: [4 6]
  show(from_temporaries());
  tensor<int, 1> a = {1, 2, 3};
  const auto copy = a, total = a + a;
  a(0) = 50;
  // CHECK-NEXT: [1 2 3] [2 4 6]
  std::cout << copy << ' ' << total << '\n';
  // CHECK-NEXT: 1.67772e+07 nan 1
  const tensor<float, 1> with_nan = {3, NAN, 1};
  std::cout << sum(cuke::full(cuke::shape(1 << 25), 0.5F)) << ' '
            << min(with_nan) << ' ' << argmin(with_nan) << '\n';
}

template <class T> void show_extremes_by_key() {
  const tensor<T, 1> items = {3, 2, -5, -4, NAN, 1};
  const tensor<int, 1> keys = {0, 0, 1, 1, 2, 2};
  const tensor<T, 1> least = min_by_key(items, keys, 4),
                     most = max_by_key(items, keys, 4);
  std::cout << least << ' ' << most << '\n';
}

void check_numbers() {
  // CHECK-COUNT-2: [2 -5 nan inf] [3 -4 nan -inf]
  show_extremes_by_key<cuke::half>();
  show_extremes_by_key<cuke::bfloat16>();
  // CHECK-NEXT: [9007199254740993 9223372036854775807] [2 -4]
  std::cout << round(tensor<std::int64_t, 1>{(1L << 53) + 1, INT64_MAX}) << ' '
            << round(tensor<float, 1>{2.5, -3.5}) << '\n';
}

// The library's helpers hide none of the user's functions.
constexpr int read(const auto &) { return 7; }
static_assert(std::same_as<decltype(read(tensor<int, 1>())), int>);
static_assert(std::same_as<decltype(mean(tensor<int, 1>())), double>);
static_assert(read(cuke::half()) == 7);
static_assert(std::same_as<decltype(mean(tensor<cuke::half, 1>())), float>);

static_assert(std::random_access_iterator<decltype(view<int, 2>().begin())>);
static_assert(
    std::same_as<decltype(tensor<float, 1>() * 2.0), tensor<float, 1>>);
static_assert(
    std::same_as<decltype(tensor<int, 1>() * 2.5), tensor<double, 1>>);
static_assert(!std::is_constructible_v<view<int, 1>, std::vector<int>>);

int main() {
  check_printing();
  check_views();
  check_values();
  check_numbers();
}
