// Iterations whose index picks the same matrix run together, and their results
// land in the order written.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py < %t.trace
// RUN: FileCheck %s < %t.sim.trace
#include "Inputs/data.h"
#include <cmath>
#include <span>

// REPORT: experts: {{.*}}a contraction for each value of an index
[[cuke::kernel]] void experts(int tokens, int inputs, int outputs,
                              const float *x, const short *route,
                              const float *weights, float *y) {
  for (int b = 0; b < tokens; ++b)
    for (int j = 0; j < outputs; ++j) {
      float sum = 0;
      for (int i = 0; i < inputs; ++i)
        sum +=
            weights[(route[b] * outputs + j) * inputs + i] * x[b * inputs + i];
      y[b * outputs + j] = sum > 0 ? sum : 0;
    }
}

// REPORT: distances: {{.*}}a contraction for each value of an index
[[cuke::kernel]] double distances(int count, int dim, std::span<const double> x,
                                  std::span<const double> m, const int *pick,
                                  double *each) {
  double total = 0;
  for (int b = 0; b < count; ++b) {
    double squares = 0;
    for (int j = 0; j < dim; ++j) {
      double sum = 0;
      for (int i = 0; i < dim; ++i)
        sum += x[b * dim + i] * m[(pick[b] * dim + i) * dim + j];
      squares += sum * sum;
    }
    total += each[b] = squares;
  }
  return total;
}

// REPORT: bilinear: {{.*}}a contraction for each value of an index
[[cuke::kernel]] void bilinear(int count, int dim, const float *x,
                               const float *m, const int *left, const int *pick,
                               float *score) {
  for (int b = 0; b < count; ++b) {
    float sum = 0;
    for (int i = 0; i < dim; ++i)
      for (int j = 0; j < dim; ++j)
        sum += x[left[b] * dim + i] * m[(pick[b] * dim + i) * dim + j] *
               x[b * dim + j];
    score[b] = sum;
  }
}

// REPORT: messages: {{.*}}a contraction for each value of an index
[[cuke::kernel]] void messages(int edges, int dim, const float *x,
                               const float *m, const int *from, const int *to,
                               const int *kind, float *y) {
  for (int e = 0; e < edges; ++e)
    for (int j = 0; j < dim; ++j) {
      float sum = 0;
      for (int i = 0; i < dim; ++i)
        sum += x[from[e] * dim + i] * m[(kind[e] * dim + i) * dim + j];
      y[to[e] * dim + j] += sum;
    }
}

void check(int count, int dim, const std::vector<int> &pick, int kinds) {
  const auto x = numbers<float>(count * dim, -2, 2),
             m = numbers<float>(kinds * dim * dim, -2, 2);
  const auto from = numbers<int>(count, 0, count - 1),
             to = numbers<int>(count, 0, count / 4);
  std::vector<float> y(count * dim), score(count);
  const std::vector<short> route(pick.begin(), pick.end());
  experts(count, dim, dim - dim / 8, x.data(), route.data(), m.data(),
          y.data());
  show("experts", y);
  const std::vector<double> wide_x(x.begin(), x.end()),
      wide_m(m.begin(), m.end());
  std::vector<double> each(count);
  const double total =
      distances(count, dim, wide_x, wide_m, pick.data(), each.data());
  show("distances", total, each);
  bilinear(count, dim, x.data(), m.data(), from.data(), pick.data(),
           score.data());
  show("bilinear", score);
  messages(count, dim, x.data(), m.data(), from.data(), to.data(), pick.data(),
           y.data());
  show("messages", y);
}

// With a factor taken out, this sum would be infinite, and not NaN.
void check_infinity() {
  constexpr int count = 100, dim = 40;
  auto x = numbers<float>(count * dim, 1, 2),
       m = numbers<float>(dim * dim, -1, 5);
  const std::vector<int> zeros(count);
  std::vector<float> score(count);
  x[7 * dim + 3] = INFINITY;
  bilinear(count, dim, x.data(), m.data(), zeros.data(), zeros.data(),
           score.data());
  show("infinity", score);
}

// Later scores read what earlier ones wrote.
void check_overlap() {
  constexpr int count = 100, dim = 40;
  auto x = numbers<float>(count * dim, 0, 1),
       m = std::vector<float>(2 * dim * dim);
  const auto left = numbers<int>(count, 0, count - 1),
             pick = numbers<int>(count, 0, 1);
  m[dim * dim + 5] = m[2] = 1;
  bilinear(count, dim, x.data(), m.data(), left.data(), pick.data(),
           m.data() + dim * dim - 95);
  show("overlap", m);
}

int main() {
  // The inspector's launches come before the executor's.
  // CHECK: experts device=sim launches={{[7-9]}}
  check(333, 45, numbers<int>(333, 2, 6), 7);
  check(200, 64, std::vector<int>(200, 3), 4);
  std::vector<int> distinct(70);
  for (int b = 0; b < 70; ++b)
    distinct[b] = 69 - b;
  check(70, 40, distinct, 70);
  check(0, 40, {}, 1);
  check(5, 0, numbers<int>(5, 0, 0), 1);
  check_infinity();
  check_overlap();
}
