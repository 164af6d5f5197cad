// Calls the functions of kernels.ix, and compares them with plain loops.
#include <cmath>
#include <cstdio>
#include <vector>

extern "C" {
void matmul(long i, long j, long k, const float *a, const float *b, float *c);
void transpose(long j, long i, const float *a, float *t);
void squared_distance(long i, const float *x, const float *y, float *d);
void logistic(long i, const float *slope, const float *x, float *y);
}

using floats = std::vector<float>;

// Small whole numbers, whose sums are exact in any order.
static floats numbers(long count, int seed) {
  floats x(count);
  for (long i = 0; i < count; ++i)
    x[i] = static_cast<float>((i * seed) % 11 - 5);
  return x;
}

static bool agree(const char *name, const floats &got, const floats &want) {
  for (size_t i = 0; i < want.size(); ++i)
    if (!(std::fabs(got[i] - want[i]) <= 1e-6F * std::fabs(want[i]))) {
      std::printf("%s: element %zu is %g, not %g\n", name, i, got[i], want[i]);
      return false;
    }
  return true;
}

static bool check(long rows, long columns, long depth) {
  const long size = rows * depth;
  const floats a = numbers(size, 3), b = numbers(depth * columns, 7);
  const floats x = numbers(size, 5);
  const float slope = 0.5F;
  floats c(rows * columns, -1), t(size), d(1, -1), y(size);
  matmul(rows, columns, depth, a.data(), b.data(), c.data());
  transpose(depth, rows, a.data(), t.data());
  squared_distance(size, a.data(), x.data(), d.data());
  logistic(size, &slope, x.data(), y.data());

  floats want_c(c.size()), want_t(size), want_d(1), want_y(size);
  for (long i = 0; i < rows; ++i)
    for (long k = 0; k < depth; ++k) {
      const long at = i * depth + k;
      for (long j = 0; j < columns; ++j)
        want_c[i * columns + j] += a[at] * b[k * columns + j];
      want_t[k * rows + i] = a[at];
      want_d[0] += (a[at] - x[at]) * (a[at] - x[at]);
      want_y[at] = 1 / (1 + std::exp(-slope * x[at]));
    }
  return agree("matmul", c, want_c) && agree("transpose", t, want_t) &&
         agree("squared_distance", d, want_d) && agree("logistic", y, want_y);
}

int main() {
  if (!check(67, 45, 131) || !check(1, 1, 1) || !check(3, 5, 0))
    return 1;
  std::puts("all agree");
}
