// Loops that are independent only because of a parity, a clamp, or where a
// backward sweep starts; and their twins, which are not.
// RUN: %same_everywhere
#include "Inputs/data.h"
#include <algorithm>
#include <utility>

// REPORT: red_black: threaded: a stencil, tiled in time
[[cuke::kernel]] void red_black(unsigned *u, int n, int sweeps) {
  for (int sweep = 0; sweep < sweeps; ++sweep)
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1 + (i + sweep) % 2; j < n - 1; j += 2)
        u[i * n + j] = u[(i - 1) * n + j] + 3 * u[(i + 1) * n + j] +
                       5 * u[i * n + j - 1] + 7 * u[i * n + j + 1];
}

// REPORT: chequered: threaded: a map
[[cuke::kernel]] void chequered(unsigned *u, int n, int colour) {
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      if (((i + j) & 1) == colour)
        u[i * n + j] += u[(i - 1) * n + j] + 3 * u[i * n + j - 1];
}

// A diagonal neighbour has the same colour, so each row needs the one before.
// REPORT: diagonal: threaded: a stencil, tiled in time
[[cuke::kernel]] void diagonal(unsigned *u, int n) {
  for (int i = 1; i < n; ++i)
    for (int j = 1 + i % 2; j < n; j += 2)
      u[i * n + j] += 3 * u[(i - 1) * n + j - 1];
}

// REPORT: insulated: threaded: a stencil, tiled in time
[[cuke::kernel]] void insulated(unsigned *u, unsigned *v, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        v[i * n + j] = u[std::max(i - 1, 0) * n + j] +
                       3 * u[(i + 1 < n ? i + 1 : i) * n + j] +
                       5 * u[i * n + std::min(j + 1, n - 1)];
    std::swap(u, v);
  }
}

// The first row needs the last.
// REPORT: ring: sequential
[[cuke::kernel]] void ring(unsigned *u, unsigned *v, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        v[i * n + j] = u[i * n + j] + 3 * u[(i == 0 ? n - 1 : i - 1) * n + j];
    std::swap(u, v);
  }
}

// REPORT: there_and_back: threaded: a map
[[cuke::kernel]] void there_and_back(unsigned *u, int rows, int n) {
  for (int row = 0; row < rows; ++row) {
    unsigned *x = u + row * n;
    x[0] *= 3;
    for (int i = 1; i < n; ++i)
      x[i] += 5 * x[i - 1];
    for (int i = n - 2; i >= 0; --i)
      x[i] += 7 * x[i + 1];
  }
}

int main() {
  for (const int n : {1, 2, 3, 38, 601}) {
    auto u = numbers<unsigned>(n * n, 0, 99), v = u;
    red_black(u.data(), n, 7);
    chequered(u.data(), n, n % 2);
    diagonal(u.data(), n);
    show("colours", u);
    insulated(u.data(), v.data(), n, 9);
    ring(u.data(), v.data(), n, 3);
    show("edges", u, v);
    there_and_back(u.data(), n, n);
    there_and_back(u.data(), 1, 0);
    show("sweeps", u);
  }
}
