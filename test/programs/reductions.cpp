// Every kind of reduction, into locals, fields and references.
// RUN: %same_everywhere
// RUN: not grep device=original %t.trace
#include "Inputs/data.h"
#include <algorithm>
#include <cmath>

// REPORT: sum: threaded and vectorized: a sum into 'total'
[[cuke::kernel]] float sum(const float *x, int n, float total) {
  for (int i = 0; i < n; ++i)
    total += x[i];
  return total;
}

// REPORT: integers: threaded and vectorized:
// REPORT-DAG: a product into 'product'
// REPORT-DAG: a bitwise and into 'all'
// REPORT-DAG: a bitwise or into 'any'
// REPORT-DAG: a bitwise xor into 'odd'
// REPORT-DAG: a minimum into 'least'
// REPORT-DAG: a sum into 'narrow'
[[cuke::kernel]] void integers(const int *x, int n, double *out) {
  unsigned product = 3, all = ~0u, any = 0, odd = 5;
  int least = 100;
  short narrow = 7;
  for (int i = 0; i < n; ++i) {
    product *= x[i] | 1;
    all &= x[i] | 6;
    any |= x[i] & 0x70;
    odd ^= x[i];
    least = std::min(least, x[i]);
    narrow -= x[i] * 99;
  }
  out[0] = product, out[1] = all, out[2] = any;
  out[3] = odd, out[4] = least, out[5] = narrow;
}

struct moments {
  long count = 2;
  double total = 1, top = -99;
};

// REPORT: into_fields: threaded and vectorized: {{.*}}a sum
[[cuke::kernel]] void into_fields(const double *x, int n, moments &m) {
  for (int i = 0; i < n; ++i)
    if (x[i] > -5) {
      ++m.count;
      m.total += x[i];
      m.top = std::fmax(m.top, x[i]);
    }
}

// REPORT: whole_grid: threaded: a sum into 'total'
// REPORT: whole_grid: vectorized: a sum into 'total'
[[cuke::kernel]] void whole_grid(const int *x, int rows, int cols, int *total) {
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j)
      *total += x[i * cols + j];
}

// Which of +0 and -0 comes out depends on which came first.
// REPORT: largest: threaded and vectorized: a maximum into 'top'
[[cuke::kernel]] float largest(const float *x, int n, float top) {
  for (int i = 0; i < n; ++i)
    top = std::max(top, x[i]);
  return top;
}

// This form starts afresh after each NaN.
// REPORT: largest_since_nan: threaded and vectorized: a maximum into 'top'
[[cuke::kernel]] float largest_since_nan(const float *x, int n, float top) {
  for (int i = 0; i < n; ++i)
    top = top > x[i] ? top : x[i];
  return top;
}

// REPORT: first_least: threaded and vectorized: {{.*}}a minimum into 'least'
[[cuke::kernel]] int first_least(const double *x, const int *allowed, int n) {
  double least = 15;
  int where = -1;
  for (int i = 0; i < n; ++i)
    if (allowed[i] > 0 && x[i] < least) {
      least = x[i];
      where = i;
    }
  return where;
}

// REPORT: last_peak: threaded: {{.*}}a maximum into 'top'
// REPORT: last_peak: vectorized: {{.*}}a maximum into 'top'
[[cuke::kernel]] int last_peak(const int *x, int rows, int cols) {
  int top = -20, row = -1, column = -1;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < cols; ++j)
      if (x[i * cols + j] >= top) {
        top = x[i * cols + j];
        row = i;
        column = j;
      }
  return row * 1000 + column;
}

// REPORT: by_index: threaded and vectorized: {{.*}}a maximum
[[cuke::kernel]] int by_index(const float *x, int n) {
  int best = 0;
  for (int i = 1; i < n; ++i)
    if (std::abs(x[i]) > std::abs(x[best]))
      best = i;
  return best;
}

// REPORT: by_iterator: threaded and vectorized: {{.*}}a minimum
[[cuke::kernel]] long by_iterator(const std::vector<double> &x) {
  return std::min_element(x.begin(), x.end()) - x.begin();
}

// REPORT: with_label: threaded and vectorized: {{.*}}a maximum into 'top'
[[cuke::kernel]] int with_label(const signed char *x, const int *label, int n) {
  signed char top = 18;
  int found = -1;
  for (int i = 0; i < n; ++i)
    if (x[i] > top) {
      top = x[i];
      found = label[i];
    }
  return found;
}

// REPORT: all_small: threaded and vectorized: a bitwise and into 'all'
[[cuke::kernel]] bool all_small(const int *x, int n, bool *negative) {
  bool all = true;
  for (int i = 0; i < n; ++i) {
    all &= x[i] < 20;
    if (x[i] < -19)
      *negative = true;
  }
  return all;
}

// REPORT: last_match: threaded and vectorized: a selection into 'where'
[[cuke::kernel]] int last_match(const int *x, int n, int wanted) {
  int where = -1;
  for (int i = 0; i < n; ++i)
    if (x[i] == wanted)
      where = i;
  return where;
}

int main() {
  for (int n : sizes) {
    const auto whole = numbers<int>(n), other = numbers<int>(n);
    const auto doubles = numbers<double>(n);
    auto floats = numbers<float>(n);
    std::vector<double> out(6);
    moments m;
    int total = 4;
    integers(whole.data(), n, out.data());
    into_fields(doubles.data(), n, m);
    whole_grid(whole.data(), n / 37, 37, &total);
    show("sums", sum(floats.data(), n, 3), out, m.count, m.total, m.top, total);
    show("positions", first_least(doubles.data(), other.data(), n),
         last_peak(whole.data(), n / 37, 37), last_match(whole.data(), n, 3),
         last_match(whole.data(), n, 99));

    bool negative = false;
    const bool all = all_small(whole.data(), n, &negative);
    show("searches", by_index(floats.data(), n), by_iterator(doubles),
         with_label(numbers<signed char>(n).data(), other.data(), n), all,
         negative);

    const std::vector<float> zeros(n, -0.0f);
    show("negative zeros", sum(zeros.data(), n, -0.0f));
    for (float &x : floats)
      x = x > 18 ? 0.0f : x < -18 ? -0.0f : -1 - std::abs(x);
    for (int pass = 0; pass < 2; ++pass) {
      for (float start : {-50.0f, NAN})
        show("maxima", largest(floats.data(), n, start),
             largest_since_nan(floats.data(), n, start));
      if (n > 5)
        floats[n - 5] = NAN;
    }
  }
}
