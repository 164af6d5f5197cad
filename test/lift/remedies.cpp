// The loops of declines.cpp, changed as its warnings advise.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <atomic>
#include <cassert>
#include <cstdint>

#define KERNEL [[cuke::kernel, cuke::require]]

struct shape {
  virtual int area(int i) const = 0;
};
struct square final : shape {
  int area(int i) const override { return i * i; }
};
int depth(int n) {
  int levels = 0;
  for (; n; n /= 2)
    ++levels;
  return levels;
}
template <class F>
KERNEL void known_callees(std::vector<int> &x, const square &s, F f) {
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = s.area(x[i]) + f(x[i]) + depth(x[i]);
}

KERNEL std::vector<int> sized_and_checked_first(const std::vector<int> &x,
                                                std::size_t n) {
  if (n > x.size())
    throw n;
  std::vector<int> result(n);
  for (std::size_t i = 0; i < n; ++i) {
    assert(x[i] > -5000);
    result[i] = x[i] + 1;
  }
  return result;
}

thread_local int per_thread = 3;
class secretive {
  static inline int secret = 4;

public:
  static int &reveal() { return secret; }
};
KERNEL void hoisted(volatile int *port, std::atomic<int> &count,
                    std::uintptr_t address, int n) {
  const int input = *port;
  int *x = reinterpret_cast<int *>(address);
  const int &mine = per_thread, &secret = secretive::reveal();
  int total = 0;
  for (int i = 0; i < n; ++i)
    total += x[i] % 7 * input + mine + secret;
  count += total;
}

KERNEL void address_taken_first(const char **names, int n) {
  const char *none = "none";
  for (int i = 0; i < n; ++i)
    names[i] = none;
}

KERNEL int &returns_after_the_loop(int *x, int n) {
  int last = 0;
  for (int i = 0; i < n; ++i)
    if (x[i] % 100 == 0)
      last = i;
  return x[last];
}

struct halve {
  int operator()(int n) const { return n / 2; }
};

int main() {
  std::vector<int> x = samples();
  const int n = int(x.size());
  known_callees(x, square(), halve());
  std::printf("%llx\n", digest(sized_and_checked_first(x, n)));
  int port = 2;
  std::atomic<int> count;
  hoisted(&port, count, reinterpret_cast<std::uintptr_t>(x.data()), n);
  std::printf("%d %d\n", count.load(), returns_after_the_loop(x.data(), n));
  std::vector<const char *> names(n);
  address_taken_first(names.data(), n);
  std::puts(names.back());
}
