// Sweeps that depend on the sweep before, or on their own earlier points.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py < %t.trace
#include "Inputs/data.h"
#include <algorithm>
#include <utility>

// REPORT: copy_back: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void copy_back(int n, int steps, unsigned *u) {
  std::vector<unsigned> next(n * n);
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        next[i * n + j] = u[(i - 1) * n + j] + 3 * u[(i + 1) * n + j] +
                          u[i * n + j - 1] - u[i * n + j + 1];
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        u[i * n + j] = next[i * n + j];
  }
}

// REPORT: swapped: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] unsigned swapped(int n, int steps, unsigned *u, unsigned *v) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 2; i < n - 2; ++i)
      v[i] = u[i - 2] + 5 * u[i + 1] + u[i + 2] + t;
    v[0] = v[2];
    v[n - 1] = v[n - 3];
    std::swap(u, v);
  }
  return u[n / 2];
}

constexpr int pitch = 310;

// REPORT: fields: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void fields(int rows, int columns, int steps,
                             const unsigned *source, unsigned e[][pitch],
                             unsigned h[][pitch]) {
  for (int t = 0; t < steps; ++t) {
    for (int j = 0; j < columns; ++j)
      e[0][j] = source[t];
    for (int i = 1; i < rows; ++i)
      for (int j = 0; j < columns; ++j)
        e[i][j] -= 3 * (h[i][j] - h[i - 1][j]);
    for (int i = 0; i < rows - 1; ++i)
      for (int j = 0; j < columns - 1; ++j)
        h[i][j] -= e[i + 1][j] - e[i][j + 1];
  }
}

// REPORT: down_columns: threaded{{.*}}: strips of the loops within
[[cuke::kernel]] void down_columns(int rows, int columns, unsigned *a) {
  for (int i = 1; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      a[i * columns + j] += 3 * a[(i - 1) * columns + j];
}

// REPORT: in_place: threaded: a wavefront of tiles
[[cuke::kernel]] void in_place(int n, unsigned *a) {
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      a[i * n + j] = a[(i - 1) * n + j + 1] + 3 * a[i * n + j - 1] +
                     a[(i + 1) * n + j - 1] + a[i * n + j + 1];
}

// REPORT: edit_distance: threaded{{.*}}: a wavefront of tiles
[[cuke::kernel]] int edit_distance(int m, int n, const short *a, const short *b,
                                   int *d) {
  for (int j = 0; j <= n; ++j)
    d[j] = j;
  for (int i = 1; i <= m; ++i) {
    d[i * (n + 1)] = i;
    for (int j = 1; j <= n; ++j)
      d[i * (n + 1) + j] = std::min(
          std::min(d[(i - 1) * (n + 1) + j], d[i * (n + 1) + j - 1]) + 1,
          d[(i - 1) * (n + 1) + j - 1] + (a[i - 1] != b[j - 1]));
  }
  return d[m * (n + 1) + n];
}

// REPORT: all_pairs: threaded{{.*}}: a map, in parts before and after
// REPORT: all_pairs: vectorized: a map
[[cuke::kernel]] void all_pairs(int n, int *d) {
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        d[i * n + j] =
            std::min(d[i * n + j], (d[i * n + k] + d[k * n + j]) % 64 - 1);
}

int main() {
  for (const int n : {0, 1, 3, 4, 29, 307})
    for (const int steps : {0, 1, 2, 37}) {
      auto u = numbers<unsigned>(n * n);
      copy_back(n, steps, u.data());
      auto e = numbers<unsigned>((n + 1) * pitch), h = e;
      const auto source = numbers<unsigned>(steps);
      using row = unsigned[pitch];
      fields(n, n, steps, source.data(), reinterpret_cast<row *>(e.data()),
             reinterpret_cast<row *>(h.data()));
      auto d = numbers<int>(n * n, 0, 99);
      all_pairs(steps ? 0 : n, d.data());
      show("planes", u, e, h, d);
    }
  for (const int n : {5, 6, 203, 40'001})
    for (const int steps : {0, 1, 2, 301}) {
      auto u = numbers<unsigned>(n), v = numbers<unsigned>(n);
      show("middle", swapped(n, steps, u.data(), v.data()));
      show("same", swapped(n, steps % 7, u.data(), u.data()), u, v);
    }
  for (const int n : {0, 1, 2, 3, 61, 1001}) {
    auto a = numbers<unsigned>(n * n);
    down_columns(n, n, a.data());
    in_place(n, a.data());
    const auto x = numbers<short>(n, 0, 3), y = numbers<short>(n + 9, 0, 3);
    std::vector<int> d((n + 1) * (n + 10));
    show("distance", edit_distance(n, n + 9, x.data(), y.data(), d.data()));
    show("sweeps", a, d);
  }
}
