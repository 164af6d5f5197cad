// Every arithmetic type and operator, with C++'s promotions and conversions.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>

int signed_operators(int x) {
  return (x + 7) * 3 - x / 7 + x % 5 + (x >> 2) + (-x ^ ~x) + (x & 12 | 1) + +x;
}
unsigned unsigned_wraps(int x) {
  unsigned u = x;
  return u * 2654435761u + (u >> 3) - (u << 7) + u / 9 + u % 11 + -u;
}
int narrow_types_promote(int x) {
  std::uint8_t a = x, b = 200;
  std::int8_t c = x;
  short d = x * 77;
  char16_t e = x;
  return a + b + (a - b < 0) + c * c + (d >> 1) + e + std::uint8_t(a + b);
}
int narrow_updates_wrap(int x) {
  std::uint8_t a = x;
  std::int8_t b = x;
  a += 250;
  a <<= 1;
  b -= 100;
  b /= 3;
  ++a;
  b--;
  return a * 1000 + b;
}
int mixed_signs_compare(int x) {
  return (x < 5u) + 2 * (x < 5L) + 4 * (std::size_t(x) > 5) + 8 * (x >= 0.5);
}
double mixed_updates(int x) {
  int n = x;
  n *= 1.75;
  n += 0.9f;
  float f = x;
  f += 0.1;
  f++;
  unsigned long long wide = x;
  wide >>= char(3);
  wide /= -7;
  return n + double(f) + wide;
}
int bools(int x) {
  bool odd = x & 1, large = x * 0.001f;
  odd |= x & 4;
  large ^= odd;
  return odd + 2 * large + 4 * !x + 8 * (odd == large) + 16 * (odd < large);
}
double floating_conversions(int x) {
  float third = x / 3.0f;
  return int(third) + long(x * 1e10) + unsigned(third * third) + double(third) +
         float(std::uint64_t(x));
}
double long_doubles(int x) {
  long double tenth = 0.1L * x;
  return double((tenth - double(tenth)) * 1e20L) + double(1e400L * x / 1e399L);
}
enum class level : std::uint8_t { low = 1, high = 200 };
enum flags { first = 1, second = 2 };
int enumerations(int x) {
  level which = x > 0 ? level::high : level::low;
  std::byte bits = std::byte(x) << 1;
  return int(which) + (which > level::low) + (x & (first | second)) + int(bits);
}
int order_of_effects(int x) {
  int a[2] = {1, 2}, i = 0;
  a[i++] += x;
  int j = (++i, i * 2);
  (x > 0 ? i : j) = 9;
  ++(j += 2);
  return a[0] + 10 * i + 100 * j + (x ?: 4);
}
struct amount {
  int value;
};
void operator+=(amount &to, const amount &more) { to.value += more.value; }
int order_of_overloaded_assignment(int x) {
  amount to[2] = {{1}, {2}}, from[2] = {{x}, {7}};
  int k = 0;
  to[k++] += from[k];
  return to[0].value;
}
int three_way(int x) {
  return ((x <=> 3) < 0) + 2 * ((x * 0.5 <=> 10.0) >= 0) +
         4 * ((0.0 * x / x <=> 0.0) == std::partial_ordering::unordered);
}
double limits_and_sizes(int x) {
  return x * std::numeric_limits<float>::epsilon() + sizeof(long) +
         alignof(double) + 'a' + (x < std::numeric_limits<double>::infinity());
}
int bit_counts(int x) {
  unsigned u = x;
  return std::popcount(u) + 32 * std::countl_zero(u) +
         1024 * std::countr_zero(std::uint64_t(u)) + __builtin_ffs(x) +
         __builtin_parity(u) + (std::rotl(u, 5) & 255) +
         __builtin_bswap32(u) % 1000 + std::abs(x) + std::llabs(x * 3LL);
}
double bit_casts(int x) {
  return std::bit_cast<std::uint32_t>(x * 0.37f) +
         std::bit_cast<double>(0x3ff0000000000000 + x);
}

int main() {
  SWEEP(signed_operators);
  SWEEP(unsigned_wraps);
  SWEEP(narrow_types_promote);
  SWEEP(narrow_updates_wrap);
  SWEEP(mixed_signs_compare);
  SWEEP(mixed_updates);
  SWEEP(bools);
  SWEEP(floating_conversions);
  SWEEP(long_doubles);
  SWEEP(enumerations);
  SWEEP(order_of_effects);
  SWEEP(order_of_overloaded_assignment);
  SWEEP(three_way);
  SWEEP(limits_and_sizes);
  SWEEP(bit_counts);
  SWEEP(bit_casts);
}
