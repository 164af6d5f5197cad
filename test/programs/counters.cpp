// Loops get a trip count however they are written, and their counters end as
// they would have.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py sentinel searching < %t.trace
#include "Inputs/data.h"
#include <cstddef>

// REPORT: down: threaded and vectorized
[[cuke::kernel]] std::size_t down(int *a, std::size_t n) {
  std::size_t i = n;
  while (i-- > 0)
    a[i] += int(i);
  return i;
}

// REPORT: stepped: threaded
[[cuke::kernel]] int stepped(int *a, int first, int last, int step) {
  int i = first;
  for (; i <= last; i += step)
    a[i] += 1;
  return i;
}

// REPORT: tests_last: threaded and vectorized
[[cuke::kernel]] int tests_last(int *a, int n) {
  int i = 0;
  do
    a[i] ^= 5;
  while (++i < n);
  return i;
}

// REPORT: meeting: threaded and vectorized
[[cuke::kernel]] long meeting(int *low, int *high) {
  const int *first = low;
  for (; low < high; ++low, --high) {
    const int kept = *low;
    *low = *high;
    *high = kept;
  }
  return low - first;
}

// REPORT: packed: threaded: a map
// REPORT: packed: vectorized: a map
[[cuke::kernel]] int packed(int *out, int rows, int cols) {
  int next = 0;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j)
      out[next++] = i - j;
  return next;
}

// REPORT: two_bounds: threaded
[[cuke::kernel]] unsigned two_bounds(int *a, unsigned n, unsigned most) {
  unsigned i = 0;
  for (; i < n && i < most; i += 2)
    a[i] -= 3;
  return i;
}

// The first test ends this loop, so the second need never fail.
// REPORT: sentinel: sequential
[[cuke::kernel]] void sentinel(int *a, int n, int stop) {
  for (int i = 0; i < n && i != stop; ++i)
    a[i] += 1;
}

// REPORT: periodic: threaded and vectorized
[[cuke::kernel]] void periodic(const int *a, int *b, int n) {
  for (int i = 0; i < n; ++i)
    b[i] = a[(i + n - 1) % n] - a[(i + 1) % n];
}

// REPORT: halved: threaded
[[cuke::kernel]] void halved(const int *a, int *b, int n) {
  for (int i = 0; i + 1 < n; i += 2)
    b[i / 2] = a[i] + a[i + 1];
}

// REPORT: blocked: threaded: a map
// REPORT: blocked: vectorized: a map
[[cuke::kernel]] void blocked(int *a, int n) {
  for (int block = 0; block < n; block += 100)
    for (int i = block; i < (block + 100 < n ? block + 100 : n); ++i)
      a[i] += block;
}

// REPORT: flattened: threaded
[[cuke::kernel]] void flattened(int *a, int rows, int cols) {
  for (int cell = 0; cell < rows * cols; ++cell) {
    const int i = cell / cols, j = cell % cols;
    a[i * cols + j] += i - j;
  }
}

// REPORT: wrapping: threaded
[[cuke::kernel]] int wrapping(int *a, unsigned char first, unsigned char last) {
  int steps = 0;
  for (unsigned char i = first; i != last; ++i, ++steps)
    a[i] += 1;
  return steps;
}

// REPORT: searching: sequential: the number of iterations is not known when it starts; step a counter
[[cuke::kernel]] int searching(const int *a, int n) {
  for (int i = 0; i < n; ++i)
    if (a[i] == 7)
      return i;
  return -1;
}

int main() {
  for (int n : sizes) {
    auto a = numbers<int>(n + 256);
    int *p = a.data();
    show("down", down(p, n));
    show("stepped", stepped(p, 2, n, 3));
    show("tests last", tests_last(p, n), a);
    show("meeting", meeting(p, p + n), a);
    show("packed", packed(p, n / 37, 37));
    show("two bounds", two_bounds(p, n, n / 2 + 1));
    sentinel(p, n, -1);
    std::vector<int> b(n);
    periodic(p, b.data(), n);
    show("periodic", b);
    halved(p, b.data(), n);
    show("halved", b);
    blocked(p, n);
    flattened(p, n / 11, 11);
    show("wrapping", wrapping(p, 3, 200));
    show("wrapping", wrapping(p, 200, 3));
    show("searching", searching(p, n), a);
  }
}
