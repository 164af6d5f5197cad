// Regions that return, assign, or stand where a stray `else` would bind wrongly.
// RUN: FLAGS="%strict" && %all_ways
// RUN: FLAGS="%strict -O0 -std=c++17" && %all_ways
#include <cstdio>

struct range {
  int low, high;
};

[[cuke::kernel]] constexpr long total(const int *x, int n) {
  long sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}
constexpr int primes[] = {2, 3, 5};
static_assert(total(primes, 3) == 10);

[[cuke::kernel]] range bounds(const int *x, int n) {
  int low = x[0], high = x[0];
  for (int i = 0; i < n; ++i) {
    low = x[i] < low ? x[i] : low;
    high = x[i] > high ? x[i] : high;
  }
  return {low, high};
}

[[cuke::kernel]] auto count_odd(const int *x, int n) {
  unsigned odd = 0;
  for (int i = 0; i < n; ++i)
    odd += x[i] % 2 != 0;
  return odd;
}

[[cuke::kernel]] int negate_unless_small(int *x, int n) {
  if (n < 10)
    return -1;
  for (int i = 0; i < n; ++i)
    x[i] = -x[i];
  std::puts("negated");
  return n;
}

[[cuke::kernel]] void fill_or_say(int *x, int n, bool fill) {
  if (fill)
    for (int i = 0; i < n; ++i)
      x[i] = i * 37 % 101;
  else
    std::puts("not filled");
}

[[cuke::kernel]] void last_doubled(int *x, int n) {
  int last;
  bool odd;
  std::puts("doubling");
  for (int i = 0; i < 100; ++i) {
    last = x[i] *= n;
    odd = i % 2 != 0;
  }
  std::printf("%d %d\n", last, odd);
}

int main() {
  int x[100];
  // CHECK: cuke: fill_or_say device=cpu
  // CHECK: cuke: fill_or_say
  fill_or_say(x, 100, true);
  fill_or_say(x, 100, false);
  // CHECK: cuke: total device=cpu
  std::printf("%ld\n", total(x, 100));
  // CHECK: cuke: bounds device=cpu
  range found = bounds(x + 1, 99);
  std::printf("%d %d\n", found.low, found.high);
  // CHECK: cuke: count_odd device=cpu
  std::printf("%u\n", count_odd(x, 100));
  // CHECK: cuke: negate_unless_small
  // CHECK: cuke: negate_unless_small device=cpu
  std::printf("%d\n", negate_unless_small(x, 5));
  std::printf("%d\n", negate_unless_small(x, 100));
  // CHECK: cuke: last_doubled device=cpu
  last_doubled(x, 2);
}
