// Kernels on containers and members, and time loops that swap their buffers.
// RUN: %same_answer
#include "Inputs/sweep.h"
#include <algorithm>
#include <array>
#include <complex>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <valarray>

#define KERNEL [[cuke::kernel, cuke::require]]
using numbers = std::vector<int>;

KERNEL long algorithms(const numbers &in, numbers &out) {
  std::fill(out.begin(), out.end(), 3);
  std::copy(in.begin() + 5, in.end(), out.begin());
  std::transform(in.begin(), in.end(), out.begin(), out.begin(),
                 [](int a, int b) { return a - 2 * b; });
  return std::inner_product(in.begin(), in.end(), out.begin(), 0L) +
         std::accumulate(out.rbegin(), out.rend(), 0L);
}

KERNEL void iterators(std::span<const int> in, numbers &out) {
  auto to = out.begin();
  for (auto from = in.begin(); from != in.end(); ++from)
    *to++ += *from;
  for (int &value : out)
    value /= 2;
}

KERNEL void nested_vectors(std::vector<numbers> &rows) {
  for (std::size_t i = 0; i < rows.size(); ++i)
    for (std::size_t j = 0; j < rows[i].size(); ++j)
      rows[i][j] += int(i * j);
}

KERNEL void other_owners(const std::unique_ptr<int[]> &a,
                         const std::valarray<int> &b, const std::string &c,
                         int *out) {
  for (std::size_t i = 0; i < b.size(); ++i)
    out[i] = a[i] + b[i] + c[i];
}

KERNEL void rotate(std::vector<std::complex<float>> &signal) {
  for (auto &z : signal)
    z *= std::complex<float>(0, 2);
}

KERNEL numbers swaps_local_vectors(numbers now, int steps) {
  numbers next(now.size());
  for (int step = 0; step < steps; ++step) {
    for (std::size_t i = 1; i + 1 < now.size(); ++i)
      next[i] = (now[i - 1] + now[i + 1]) / 2;
    if (step % 2)
      now.swap(next);
    else
      std::swap(now, next);
  }
  return now;
}

KERNEL int *swaps_pointers(int *now, int *next, int n, int steps) {
  while (steps--) {
    for (int i = 1; i < n; ++i)
      next[i] = now[i] - now[i - 1];
    std::swap(now, next);
  }
  return now;
}

class automaton {
public:
  explicit automaton(const numbers &cells) : now{cells, 0}, next{cells, 1} {}
  KERNEL void advance(int steps);
  const numbers &cells() const { return now.cells; }
  int parity() const { return now.parity; }

private:
  struct state {
    numbers cells;
    int parity;
    int &operator[](std::size_t i) { return cells[i]; }
  } now, next;
  static inline int rule = 3;
};

void automaton::advance(int steps) {
  auto left = [this](std::size_t i) { return now[i - 1]; };
  for (int step = 0; step < steps; ++step) {
    for (std::size_t i = 1; i < now.cells.size(); ++i)
      next[i] = (left(i) ^ now[i]) % (rule + 97);
    std::swap(now, next);
  }
}

int main() {
  const numbers in = samples();
  const int n = int(in.size());
  numbers out(n);
  std::printf("%ld\n", algorithms(in, out));
  iterators(in, out);
  std::printf("%llx\n", digest(out));

  std::vector<numbers> rows(3, in);
  nested_vectors(rows);
  std::printf("%llx\n", digest(rows[2]));

  other_owners(std::make_unique<int[]>(n), std::valarray(in.data(), in.size()),
               std::string(n, 'x'), out.data());
  std::printf("%llx\n", digest(out));

  std::vector<std::complex<float>> signal(in.begin(), in.end());
  rotate(signal);
  std::printf("%g\n", signal.back().imag());

  std::printf("%llx\n", digest(swaps_local_vectors(in, 5)));
  const int *last = swaps_pointers(rows[0].data(), rows[1].data(), n, 3);
  std::printf("%d %llx\n", last == rows[1].data(), digest(rows[1]));

  automaton machine(in);
  machine.advance(3);
  std::printf("%d %llx\n", machine.parity(), digest(machine.cells()));
}
