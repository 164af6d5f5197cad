// The standard library's utilities and algorithms, lifted by inlining.
// RUN: %same_answer
// RUN: FLAGS=-D_GLIBCXX_ASSERTIONS && %same_answer
#include "Inputs/sweep.h"
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

std::array<int, 6> six(int x) { return {x % 7, 3, x % 5, -2, x & 3, 1}; }
int hash(std::span<const int> values) {
  unsigned result = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    result = result * 31 + values[i];
  return result;
}

int min_max_clamp(int x) {
  const auto [low, high] = std::minmax({x, 5, -x});
  return std::min(x, 3) + 2 * std::max({x, 1, x % 9}) +
         3 * std::clamp(x, -9, 9) + low * high +
         std::min({x * 0.5, 7.0, -x * 0.25}) + std::gcd(x, 12) +
         std::midpoint(x, 8);
}
int pairs_and_tuples(int x) {
  std::pair<int, float> pair{x, 2.5f};
  auto tuple = std::make_tuple(x, 'a', 3L);
  int a, b = 4;
  std::tie(a, std::ignore) = pair;
  std::swap(a, b);
  auto &[first, second, third] = tuple;
  first += std::exchange(a, 9);
  pair = std::max(pair, {7, 1.0f});
  return std::get<0>(tuple) + second * third + a + b + pair.second +
         (std::tie(a, b) < std::tie(b, a));
}
std::optional<int> half(int x) {
  if (x % 2)
    return std::nullopt;
  return x / 2;
}
int optionals(int x) {
  std::optional<int> found = half(x);
  if (found && *found > 100)
    found = 100;
  else if (x % 3 == 0)
    found.reset();
  return found.value_or(-1);
}
int numeric(int x) {
  std::array<int, 6> a = six(x), b;
  std::iota(b.begin(), b.end(), x);
  std::partial_sum(b.begin(), b.end(), b.begin());
  return std::accumulate(a.rbegin(), a.rend(), 1,
                         [](int sum, int n) { return 2 * sum + n; }) +
         std::inner_product(a.begin(), a.end(), b.begin(), 0) +
         std::reduce(a.begin(), a.end()) +
         std::transform_reduce(a.begin(), a.end(), b.begin(), 0);
}
int searches(int x) {
  const std::array<int, 6> a = six(x);
  static constexpr int sorted[] = {-500, -20, 0, 3, 90, 700};
  auto positive = [](int n) { return n > 0; };
  return int(std::min_element(a.begin(), a.end()) - a.begin()) +
         10 * std::count_if(a.begin(), a.end(), positive) +
         100 * std::any_of(a.begin(), a.begin() + 1, positive) +
         1000 * (std::find(a.begin(), a.end(), 2) - a.begin()) +
         10000 * (std::lower_bound(sorted, sorted + 6, x) - sorted) +
         (a == six(x + 140)) + 2 * (a == six(x + 1));
}
int modifications(int x) {
  std::array<int, 6> a = six(x), b;
  b.fill(x);
  std::transform(a.begin(), a.end(), b.begin(), b.begin(), std::minus<>());
  std::reverse(b.begin(), b.end());
  std::fill_n(a.begin(), x & 1, 8);
  std::copy(b.begin(), b.begin() + (x & 3), a.begin() + 2);
  std::swap(a, b);
  std::for_each(a.begin(), a.end(), [&](int &n) { n ^= x; });
  return hash(a) ^ hash(std::span(b).subspan(1));
}
int overlapping_copies(int x) {
  std::array<int, 6> a = six(x);
  std::copy(a.begin() + 1, a.end(), a.begin());
  std::copy_backward(a.begin(), a.begin() + 4, a.end());
  std::memmove(&a[x & 1], &a[x > 0], 4 * sizeof(int));
  return hash(a);
}
double raw_memory(int x) {
  float real = x * 0.3f;
  std::uint32_t bits;
  std::memcpy(&bits, &real, sizeof bits);
  std::array<int, 6> a = six(x);
  std::memset(a.data(), 0, (x & 1) * sizeof(int));
  std::memset(&a[2], x, 2 * sizeof(int));
  std::memset(&a[4], 0x7f, 3);
  unsigned char bytes[8];
  std::fill(bytes, bytes + 8, x);
  std::memcpy(bytes + 1, &bits, 3);
  std::uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return bits + 0.5 * hash(a) + word % 1001 +
         (std::memcmp(bytes, bytes + 4, 4) < 0);
}
int ranges(int x) {
  std::array<int, 6> a = six(x);
  std::ranges::transform(a, a.begin(), [](int n) { return n * n; });
  int sum = std::ranges::max(a);
  for (int i : std::views::iota(0, x & 3))
    sum += i;
  for (int n : a | std::views::reverse)
    sum = sum * 2 + n;
  return sum + std::string_view("abcd", 4)[x & 3];
}

int main() {
  SWEEP(min_max_clamp);
  SWEEP(pairs_and_tuples);
  SWEEP(optionals);
  SWEEP(numeric);
  SWEEP(searches);
  SWEEP(modifications);
  SWEEP(overlapping_copies);
  SWEEP(raw_memory);
  SWEEP(ranges);
}
