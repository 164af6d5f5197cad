// Variables that live on both sides of a region's edge. Each call of pause()
// ends a region.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <algorithm>
#include <cstdint>
#include <utility>

#define KERNEL [[cuke::kernel, cuke::require]]
void pause() { std::fflush(stdout); }

KERNEL long read_afterwards(const int *x, int n) {
  long sum = 5;
  int i, untouched = 7;
  std::pair<int, int> bounds{0, 0};
  pause();
  for (i = 0; i < n; ++i) {
    sum += x[i];
    bounds.second = std::max(bounds.second, x[i]);
    if (x[i] > 5000)
      untouched = 0;
  }
  pause();
  return sum + i + untouched + bounds.second;
}

[[cuke::kernel]] void read_in_the_next_round(const int *x, int n) {
  long sum = 0;
  for (int round = 0; round < 3; ++round) {
    std::printf("%ld\n", sum);
    for (int i = 0; i < n; ++i)
      sum += x[i];
  }
}

[[cuke::kernel]] void declared_by_the_outer_loop(int *x, int n) {
  const int steps[] = {1, 2, 3};
  for (int round = 0; int step : steps) {
    std::printf("%d\n", round);
    for (int i = 0; i < n; ++i)
      x[i] += step * round;
    ++round;
  }
  for (int left = 9; int taken = left > 0; left -= taken) {
    std::printf("%d\n", left);
    for (int i = 0; i < n; ++i)
      x[i] += left;
    taken = 4;
  }
}

struct prints_at_exit {
  const long &value;
  ~prints_at_exit() { std::printf("%ld\n", value); }
};
KERNEL void read_by_a_destructor(const int *x, int n) {
  long sum = 0;
  prints_at_exit printer{sum};
  for (int i = 0; i < n; ++i)
    sum += x[i];
}

int *remembered;
void remember(int &variable) { remembered = &variable; }
KERNEL void address_kept_by_a_callee(int *x, int n) {
  int bias = 1;
  remember(bias);
  pause();
  *remembered = 2;
  for (int i = 0; i < n; ++i)
    x[i] += bias;
}

KERNEL int address_taken_in_the_region(int *x, int n) {
  int target = 1, *pointer = nullptr;
  pause();
  for (int i = 0; i < n; ++i)
    x[i] += target;
  pointer = &target;
  pause();
  *pointer = 9;
  return target;
}

KERNEL int array_outlives_its_last_mention(int *x, int n) {
  const int *view;
  pause();
  int table[4] = {n, 2, 3, 4};
  view = table;
  for (int i = 0; i < n; ++i)
    x[i] += table[i & 3];
  pause();
  return view[0];
}

KERNEL long declarations_used_in_types(int *x, int n) {
  short step = 2;
  using wide = long;
  for (int i = 0; i < n; ++i)
    x[i] += step;
  pause();
  return wide(sizeof(decltype(step)));
}

KERNEL void lambda_before_the_region(int *x, int n) {
  int bias = 1, copied = 2;
  auto shift = [&bias, copied](int value) { return value + bias * copied; };
  const auto [low, high] = std::pair(-5, 5);
  int &alias = bias;
  pause();
  alias = 3;
  copied = 100;
  for (int i = 0; i < n; ++i)
    x[i] = shift(x[i]) + low * high;
}

KERNEL void lambda_whose_capture_is_hidden(int *x, int n) {
  int bias = 1;
  auto shift = [&](int value) { return value + bias; };
  {
    int bias = 50;
    pause();
    for (int i = 0; i < n; ++i)
      x[i] = shift(x[i]) * bias;
  }
}

constexpr int primes[] = {2, 3, 5, 7};
KERNEL const int *address_of_a_table(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += primes[i & 3];
  return primes + 1;
}

KERNEL void addresses_as_numbers(std::uintptr_t *ids, int n) {
  for (int i = 0; i < n; ++i)
    ids[i] = reinterpret_cast<std::uintptr_t>(&primes[i & 3]) + 1;
}

KERNEL int static_local(int *x, int n) {
  static int calls = 0;
  ++calls;
  for (int i = 0; i < n; ++i)
    x[i] += calls;
  return calls;
}

KERNEL int read_in_an_array_bound(int *x, int n) {
  int zeros = 0;
  pause();
  for (int i = 0; i < n; ++i)
    zeros += x[i] == 0;
  pause();
#pragma clang diagnostic ignored "-Wvla-cxx-extension"
  int(*rows)[zeros + 1] = nullptr;
  return sizeof *rows;
}

namespace hidden {
using namespace std;
namespace {
int count = 3; // Outside this namespace, the name is ambiguous.
KERNEL void global_with_a_rival(int *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] += count;
}
} // namespace
} // namespace hidden

int main() {
  std::vector<int> numbers = samples();
  int *x = numbers.data(), n = int(numbers.size());
  std::printf("%ld\n", read_afterwards(x, n));
  read_in_the_next_round(x, n);
  declared_by_the_outer_loop(x, n);
  read_by_a_destructor(x, n);
  std::printf("%d\n", read_in_an_array_bound(x, n));
  hidden::global_with_a_rival(x, n);
  address_kept_by_a_callee(x, n);
  std::printf("%d\n", address_taken_in_the_region(x, n));
  std::printf("%d\n", array_outlives_its_last_mention(x, n));
  std::printf("%ld\n", declarations_used_in_types(x, n));
  lambda_before_the_region(x, n);
  lambda_whose_capture_is_hidden(x, n);
  std::printf("%d\n", address_of_a_table(x, n) == primes + 1);
  std::vector<std::uintptr_t> ids(numbers.size());
  addresses_as_numbers(ids.data(), n);
  std::printf("%d\n", ids[4] == reinterpret_cast<std::uintptr_t>(primes) + 1);
  static_local(x, n);
  std::printf("%d\n", static_local(x, n));
  std::printf("%llx\n", digest(numbers));
}
