// Time steps after which vectors, members or pointers change places, or take
// turns.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py < %t.trace
#include "Inputs/data.h"
#include <utility>

using rod = std::vector<unsigned>;

// REPORT: with_local: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void with_local(rod &u, int steps) {
  rod next = u;
  for (int t = 0; t < steps; ++t) {
    for (std::size_t i = 1; i + 1 < u.size(); ++i)
      next[i] = u[i - 1] + 3 * u[i + 1] + t;
    u.swap(next);
  }
}

// REPORT: swap_first: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] unsigned swap_first(int n, int steps, rod &u, rod &old,
                                     const rod &source) {
  for (int t = 0; t < steps; ++t) {
    std::swap(u, old);
    for (int i = 1; i < n - 1; ++i)
      u[i] = old[i - 1] + 5 * old[i + 1] + source[i];
    u[0] = u[1];
    u[n - 1] = u[n - 2];
  }
  return u[n / 2];
}

// REPORT: three_vectors: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void three_vectors(int n, int steps, rod &past, rod &now,
                                    rod &next) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = now[i - 1] + 3 * now[i + 1] - past[i];
    past.swap(now);
    now.swap(next);
  }
}

// REPORT: three_pointers: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] unsigned three_pointers(int n, int steps, unsigned *past,
                                         unsigned *now, unsigned *next) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = now[i - 1] + 3 * now[i + 1] - past[i];
    past = std::exchange(now, std::exchange(next, past));
  }
  return past[1] + 3 * now[2] + 5 * next[3];
}

// REPORT: by_remainder: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void by_remainder(int n, int steps, unsigned *u) {
  for (int t = 1; t <= steps; ++t)
    for (int i = 1; i < n - 1; ++i)
      u[(t + 1) % 3 * n + i] = u[t % 3 * n + i - 1] + 3 * u[t % 3 * n + i + 1] -
                               u[(t - 1) % 3 * n + i];
}

// REPORT: by_parity: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void by_parity(int n, int steps, unsigned *a, unsigned *b) {
  for (int t = 0; t < steps; ++t) {
    const unsigned *from = t & 1 ? b : a;
    unsigned *to = t & 1 ? a : b;
    for (int i = 1; i < n - 1; ++i)
      to[i] = from[i - 1] + 3 * from[i + 1] + t % 2;
  }
}

// REPORT: by_toggle: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] int by_toggle(int n, int steps, std::vector<rod> &u) {
  int now = 1;
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      u[now ^ 1][i] = u[now][i - 1] + 3 * u[now][i + 1];
    now = 1 - now;
  }
  return now;
}

// REPORT: rows: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void rows(int n, int steps, std::vector<rod> &u,
                           std::vector<rod> &next) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        next[i][j] = u[i - 1][j] + 3 * u[i + 1][j - 1] - u[i][j + 1];
    u.swap(next);
  }
}

// REPORT: ring: sequential: its buffers change places
[[cuke::kernel]] void ring(int n, int steps, rod &u, rod &next) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 0; i < n; ++i)
      next[i] = u[i] + 3 * u[(i + 1) % n];
    u.swap(next);
  }
}

// REPORT: own_ends: threaded and vectorized: a map
[[cuke::kernel]] void own_ends(int steps, unsigned (&u)[40'001]) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 0; i < 40'001; ++i)
      u[i] = 3 * u[i] + i;
    std::swap(u[0], u[40'000]);
  }
}

struct plane {
  int rows, pitch;
  std::vector<unsigned char> cells;

  unsigned char &operator()(int i, int j) { return cells[i * pitch + j]; }
};

// A store of a byte could change the objects themselves.
// REPORT: planes: threaded{{.*}}: a stencil, tiled in time
[[cuke::kernel]] void planes(int columns, int steps, plane &a, plane &b) {
  for (int t = 0; t < steps; ++t) {
    for (int i = 1; i < a.rows - 1; ++i)
      for (int j = 1; j < columns - 1; ++j)
        b(i, j) = a(i - 1, j) + 3 * a(i + 1, j) + a(i, j - 1) - a(i, j + 1);
    std::swap(a, b);
  }
}

struct simulation {
  int n;
  unsigned weight, spare_weight;
  unsigned *now, *next;

  // REPORT: advance: threaded{{.*}}: a stencil, tiled in time
  [[cuke::kernel]] void advance(int steps, const unsigned &bias) {
    for (int t = 0; t < steps; ++t) {
      for (int i = 1; i < n - 1; ++i)
        next[i] = weight * now[i - 1] + now[i + 1] + bias;
      std::swap(now, next);
      std::swap(weight, spare_weight);
    }
  }

  // The weights do more than change places.
  // REPORT: decay: sequential
  [[cuke::kernel]] void decay(int steps) {
    for (int t = 0; t < steps; ++t) {
      for (int i = 1; i < n - 1; ++i)
        next[i] = weight * now[i - 1] + now[i + 1];
      std::swap(now, next);
      std::swap(weight, spare_weight);
      if (t % 3 == 0)
        weight *= 3;
    }
  }
};

static void rods(int n, int steps) {
  // Their sizes show which is where.
  rod a = numbers<unsigned>(n), b = numbers<unsigned>(n + 1),
      c = numbers<unsigned>(n + 2);
  with_local(a, steps);
  show("first", swap_first(n, steps, a, b, c), a, b);
  three_vectors(n, steps, a, b, c);
  show("three", three_pointers(n, steps, a.data(), b.data(), c.data()));
  show("rods", a, b, c, a.size(), b.size());

  show("one twice", swap_first(n, steps, a, a, c));
  show("also read", swap_first(n, steps, a, b, b));
  three_vectors(n, steps, a, b, a);
  three_vectors(n, steps, b, c, c);
  show("shared", a, b, c, a.size(), b.size());

  rod thirds = numbers<unsigned>(3 * n);
  by_remainder(n, steps, thirds.data());
  by_parity(n, steps, a.data(), b.data());
  by_parity(n, steps, a.data(), a.data() + (int(a.size()) > n));
  ring(n, steps, a, b);
  std::vector<rod> both = {a, b};
  show("toggle", by_toggle(n, steps, both));
  show("turns", thirds, both);

  simulation solver{n, 3, 5, a.data(), b.data()};
  solver.advance(steps, c[0]);
  solver.advance(steps, solver.weight);
  solver.decay(steps);
  show("solver", a, b, solver.weight, solver.now == a.data());
}

int main() {
  for (const int steps : {-1, 0, 1, 2, 3, 40, 41}) {
    for (const int n : {4, 5, 203, 40'001})
      rods(n, steps);
    static unsigned fixed[40'001];
    own_ends(steps, fixed);
    show("ends", fixed[0], fixed[1], fixed[40'000]);
    for (const int n : {0, 3, 307}) {
      plane a{n, n, numbers<unsigned char>(n * n)},
          b{n, n + 3, numbers<unsigned char>(n * (n + 3))};
      planes(n, steps, a, b);
      planes(n, steps, a, a);
      show("planes", a.cells, b.cells, a.pitch);
      std::vector<rod> u(n, numbers<unsigned>(n)), next = u;
      rows(n, steps, u, next);
      rows(n, steps, u, u);
      show("rows", u, next);
    }
  }
}
