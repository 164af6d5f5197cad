// Helpers, lambdas, pointers to known functions, and constants.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <array>
#include <cassert>
#include <functional>

void add_to(int &total, int amount = 2) { total += amount; }
int &larger(int &a, int &b) { return a < b ? b : a; }
template <class... T> auto sum(T... values) { return (values + ...); }
int helpers(int x) {
  assert(x >= -1000);
  int y = 17;
  add_to(x);
  add_to(larger(x, y), 1000);
  return sum(x, 2 * y, 'a');
}

int lambdas(int x) {
  int calls = 0;
  auto by_reference = [&](auto n) { return ++calls + n + x; };
  auto by_copy = [x, count = 10](int n) mutable { return x++ * n + ++count; };
  auto nested = [&] { return [&, twice = 2 * x] { return twice + calls; }; };
  int result = by_reference(1);
  result += int(by_reference(2.5));
  result += by_copy(2);
  result += by_copy(3);
  return result + nested()() + x;
}

struct counter {
  int value;
  int both() {
    auto copy = [*this] { return value; };
    auto self = [this] { return ++value; };
    self();
    return copy() * 3 + value;
  }
};
int lambdas_in_members(int x) { return counter{x}.both(); }

int triple(int x) { return 3 * x; }
int through_pointer(int (*f)(int), int x) { return f ? f(x) : x; }
template <class F> int twice(F f, int x) {
  return [&](int n) { return f(f(n)); }(x);
}
constexpr auto known = &triple;
int function_pointers(int x) {
  int (&reference)(int) = triple;
  return through_pointer(triple, x) + twice(triple, x) + reference(x) +
         known(x) + through_pointer([](int n) { return n - 1; }, x) +
         std::invoke(triple, x) + twice(std::negate<>(), x);
}

// Not the C library's, whatever its name.
namespace own {
float exp(float x) { return x + 1; }
} // namespace own
float own_math(int x) { return own::exp(x); }

constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
consteval int at_compile_time(int n) { return n * n; }
constexpr auto squares = [] {
  std::array<short, 64> table{};
  for (int i = 0; i < 64; ++i)
    table[i] = i * i;
  return table;
}();
const struct {
  float weight;
  char offsets[2];
} taps[] = {{0.5f, {1, -1}}, {0.25f, {2}}};
struct settings {
  static constexpr double gain = 1.5;
  static const int bias = 3;
};
double constants(int x) {
  static const double steps[] = {0.5, 1.5, 2.5, 3.5};
  const int local[2][2] = {{1, 2}, {3, 4}};
  char text[8] = "abc";
  return squares[x & 63] + taps[x & 1].weight * taps[x & 1].offsets[1] +
         steps[x & 3] + local[x & 1][x > 0] + "wxyz"[x & 3] + text[x & 7] +
         std::min(x * 1.0, settings::gain) + (x > 0 ? settings::bias : x) +
         factorial(5) + at_compile_time(4);
}

int offset = 5;
namespace {
float weights[4] = {1, 2, 3, 4};
} // namespace
struct tuning {
  static inline int rounds = 2;
};
float globals(int x) { return weights[x & 3] * offset + tuning::rounds; }

int main() {
  SWEEP(helpers);
  SWEEP(lambdas);
  SWEEP(lambdas_in_members);
  SWEEP(function_pointers);
  SWEEP(own_math);
  SWEEP(constants);
  SWEEP(globals);
  offset = 6;
  SWEEP(globals);
}
