// Loops that look sequential: histograms, running totals and filters.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py rounded_as_written rounding_errors < %t.trace
// RUN: grep -q 'offsets device=sim' %t.sim.trace
// RUN: grep -q 'keep device=sim' %t.sim.trace
#include "Inputs/data.h"
#include <algorithm>

// REPORT: clamped: threaded and vectorized: updates of an array
[[cuke::kernel]] int clamped(int n, const float *x, int bins, int *counts) {
  int negative = 0;
  for (int i = 0; i < n; ++i) {
    if (x[i] != 3)
      --counts[std::clamp(int(x[i] * 0.5f) + 5, 0, bins - 1)];
    negative += x[i] < 0;
  }
  return negative;
}

// REPORT: weighted: threaded{{.*}}: updates of an array
[[cuke::kernel]] void weighted(int n, const int *at, const double *w,
                               double *sums, int *highest) {
  for (int i = 0; i < n; ++i) {
    sums[at[i]] += w[i];
    highest[at[i]] = std::max(highest[at[i]], i);
  }
}

// REPORT: bytes: threaded{{.*}}: updates of an array
[[cuke::kernel]] void bytes(const std::vector<unsigned char> &text,
                            long *seen) {
  for (const unsigned char c : text)
    ++seen[c];
}

// REPORT: both_ways: threaded{{.*}}: updates of an array
[[cuke::kernel]] void both_ways(int m, int n, const double *a, const double *x,
                                double *along, double *down) {
  for (int i = 0; i < m; ++i) {
    along[i] = 0;
    for (int j = 0; j < n; ++j) {
      down[j] += x[i] * a[i * n + j];
      along[i] += a[i * n + j] * x[j];
    }
  }
}

// REPORT: offsets: threaded and vectorized: a running total
[[cuke::kernel]] long offsets(int n, const int *x, long *before, float *after) {
  long sum = 5;
  float odd = 0;
  for (int i = 0; i < n; ++i) {
    const int own = x[i];
    if (own & 1)
      odd += float(own);
    before[i] = sum;
    after[i] = odd;
    sum += own;
  }
  return sum;
}

// REPORT: in_memory: threaded and vectorized: a running total
[[cuke::kernel]] void in_memory(int n, const double *x, double *y) {
  for (int i = 1; i < n; ++i)
    y[i] = y[i - 1] + x[i];
}

// REPORT: record: threaded and vectorized: a running total
[[cuke::kernel]] void record(int n, const int *x, int *best) {
  int most = -100;
  for (int i = 0; i < n; ++i)
    best[i] = most = std::max(most, x[i] + i / 1000);
}

// REPORT: rounded_as_written: sequential
[[cuke::kernel, cuke::strict]] void rounded_as_written(int n, float *y) {
  for (int i = 1; i < n; ++i)
    y[i] += y[i - 1];
}

// What is computed from a running sum may count on how it rounds.
// REPORT: rounding_errors: sequential
[[cuke::kernel]] void rounding_errors(int n, const float *x, float *error) {
  float sum = 1e7f;
  for (int i = 0; i < n; ++i) {
    const float before = sum;
    sum += x[i];
    error[i] = x[i] - (sum - before);
  }
}

// REPORT: keep: threaded and vectorized: a filter
[[cuke::kernel]] int keep(int n, const float *x, float *out, int *where) {
  int m = 0;
  for (int i = 0; i < n; ++i)
    if (x[i] > 2) {
      out[m] = 2 * x[i];
      where[m++] = i;
    }
  return m;
}

// REPORT: divide: threaded and vectorized: a filter
[[cuke::kernel]] long divide(int n, const double *x, double *low,
                             double *high) {
  const double *first = low;
  for (int i = 0; i < n; ++i)
    if (x[i] < 0)
      *low++ = x[i];
    else
      *high++ = x[i];
  return low - first;
}

int main() {
  for (const int n : sizes) {
    auto f = numbers<float>(n), g = f;
    auto d = numbers<double>(n), e = d, h = d;
    auto at = numbers<int>(n, -3, 90), k = at;
    auto counts = numbers<int>(13), highest = numbers<int>(94);
    auto sums = numbers<double>(94);
    std::vector<long> seen(100), before(n);
    show("negative", clamped(n, f.data(), 13, counts.data()));
    weighted(n, at.data(), d.data(), sums.data() + 3, highest.data() + 3);
    bytes(numbers<unsigned char>(n, 0, 99), seen.data());
    show("updates", counts, sums, highest, seen);

    show("sum", offsets(n, at.data(), before.data(), g.data()));
    in_memory(n, d.data(), e.data());
    in_memory(n, h.data(), h.data());
    record(n, at.data(), k.data());
    show("totals", before, g, e, h, k);
    std::fill(g.begin(), g.end(), 0.1f);
    rounded_as_written(n, g.data());
    rounding_errors(n, g.data(), g.data());

    show("kept", keep(n, f.data(), g.data(), k.data()));
    show("in place", keep(n, f.data(), f.data(), at.data()));
    show("low", divide(n, d.data(), e.data(), h.data()));
    show("filters", f, g, k, at, e, h);
  }

  // The counts lie among the positions, and the output ahead of the input.
  auto at = numbers<int>(400'001, 0, 50);
  auto d = numbers<double>(400'001), sums = numbers<double>(500'000);
  weighted(400'001, at.data(), d.data(), sums.data(), at.data());
  auto f = numbers<float>(300);
  show("ahead", keep(100, f.data(), f.data() + 3, at.data()));
  show("overlaps", at, sums, f);

  for (const int m : {0, 3, 701}) {
    auto a = numbers<double>(m * 333), along = numbers<double>(m);
    both_ways(m, 333, a.data(), d.data(), along.data(), sums.data());
    show("both ways", along, sums);
  }
}
