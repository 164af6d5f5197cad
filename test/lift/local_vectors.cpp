// Vectors that a region creates and destroys.
// RUN: %same_answer
#include <cstdio>
#include <stdexcept>
#include <utility>
#include <vector>

struct point {
  float x;
  int tag;
};

[[cuke::kernel]] double constructed(int n, const std::vector<double> &from) {
  std::vector<double> zeros(n), halves(n, 0.5), copy = from;
  std::vector<point> points(n);
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    points[i].tag += i;
    copy[i] += 1;
    sum += zeros[i] + halves[i] + copy[i] + points[i].x + points[i].tag;
  }
  return sum + double(zeros.size());
}

// The border keeps its first value, although the rest is set before it is read.
[[cuke::kernel]] int partly_set(int n, int reach) {
  std::vector<int> values(n + 2, 7);
  for (int i = 1; i <= n; ++i)
    values[i] = i;
  int sum = 0;
  for (int i = 1; i <= n; ++i)
    sum += values[i + reach] * i;
  return sum;
}

[[cuke::kernel]] int swapped(int n, int steps) {
  std::vector<int> now(n, 1), next(n);
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n; ++i)
      next[i] = now[i] + now[i - 1];
    std::swap(now, next);
  }
  return n ? now[n - 1] : 0;
}

[[cuke::kernel]] void one_for_each_row(int rows, int n, int *out) {
  for (int i = 0; i < rows; ++i) {
    std::vector<int> row(n);
    for (int j = 0; j < n; ++j)
      row[(j * 3 + i) % n] += j;
    out[i] = row[i % n];
  }
}

int main(int argc, char **) {
  for (const int n : {1, 5, 3001}) {
    std::vector<int> out(40);
    one_for_each_row(40, n, out.data());
    std::printf("%g %d %d %d %d\n", constructed(n, std::vector<double>(n, 2)),
                partly_set(n % 100, 0), partly_set(n % 100, 1), swapped(n, 9),
                out[39]);
  }
  if (argc > 1)
    try {
      swapped(-1, 1);
    } catch (const std::length_error &error) {
      std::puts(error.what());
    }
}
// RUN: %t.plain negative > %t.want && %t negative | diff %t.want -
// RUN: grep max_size %t.want
