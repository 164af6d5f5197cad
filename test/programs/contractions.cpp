// Products of matrices in their many spellings.
// RUN: %same_everywhere
// RUN: %python %S/Inputs/each_ran.py < %t.trace
// RUN: grep -q __shared__.*tile %t.cu
#include "Inputs/data.h"
#include <algorithm>

// REPORT: rows_first: threaded{{.*}}: a contraction, in packed panels
[[cuke::kernel]] void rows_first(int m, int n, int depth, const float *a,
                                 const float *b, const float *bias, float *c) {
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = bias[j];
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  // REPORT: rows_first: {{.*}}fused with the loop at line
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j)
      c[i * n + j] = std::max(c[i * n + j], 0.0f);
}

// REPORT: scaled: threaded{{.*}}: a contraction, in packed panels
[[cuke::kernel]] void scaled(int m, int n, int depth, double alpha,
                             const double *a, const double *b, double *c) {
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j)
      c[i * n + j] *= 2;
    for (int k = 0; k < depth; ++k)
      for (int j = 0; j < n; ++j)
        c[i * n + j] += alpha * a[i * depth + k] * b[k * n + j];
  }
}

// REPORT: sum_outermost: threaded{{.*}}: a contraction, in packed panels
[[cuke::kernel]] void sum_outermost(std::size_t m, std::size_t n,
                                    std::size_t depth,
                                    const std::vector<short> &a,
                                    const std::vector<short> &b,
                                    std::vector<int> &c) {
  for (std::size_t k = 0; k < depth; ++k)
    for (std::size_t i = 0; i < m; ++i)
      for (std::size_t j = 0; j < n; ++j)
        c[j * m + i] -= a[k * m + i] * b[j * depth + k];
}

// REPORT: lower: threaded{{.*}}: a triangular contraction
[[cuke::kernel]] void lower(int n, int depth, const double *a, const double *b,
                            double *c) {
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < depth; ++k)
      for (int j = 0; j < i; ++j)
        c[i * n + j] += a[j * depth + k] * b[i * depth + k] +
                        b[j * depth + k] * a[i * depth + k];
}

// REPORT: upper: threaded{{.*}}: a triangular contraction
[[cuke::kernel]] void upper(int n, int depth, const double *a, double *c) {
  for (int i = 0; i < n; ++i)
    for (int j = i + 1; j < n; ++j) {
      c[i * n + j] = 0;
      for (int k = 0; k < depth; ++k)
        c[i * n + j] += a[k * n + i] * a[k * n + j];
      c[i * n + j] /= 4;
    }
}

// REPORT: gram: threaded{{.*}}: a symmetric contraction
[[cuke::kernel]] void gram(int n, int depth, const float *a, float *c) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 1;
      for (int k = 0; k < depth; ++k)
        sum += a[i * depth + k] * a[j * depth + k];
      c[i * n + j] = sum + float(i);
    }
}

// REPORT: shortest: threaded{{.*}}: a contraction
[[cuke::kernel]] void shortest(int batch, int n, const int *a, int *c) {
  for (int s = 0; s < batch; ++s)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        int best = 1000;
        for (int k = 0; k < n; ++k)
          best =
              std::min(best, a[(s * n + i) * n + k] + a[(s * n + k) * n + j]);
        c[(s * n + i) * n + j] = best;
      }
}

// REPORT: convolve: threaded{{.*}}: a contraction
[[cuke::kernel]] void convolve(int channels, int filters, int side, int window,
                               const float *in, const float *w, float *out) {
  const int inner = side - window + 1;
  for (int f = 0; f < filters; ++f)
    for (int y = 0; y < inner; ++y)
      for (int x = 0; x < inner; ++x)
        for (int c = 0; c < channels; ++c)
          for (int dy = 0; dy < window; ++dy)
            for (int dx = 0; dx < window; ++dx)
              out[(f * inner + y) * inner + x] +=
                  in[(c * side + y + dy) * side + x + dx] *
                  w[((f * channels + c) * window + dy) * window + dx];
}

struct shape {
  int m, n, depth;
};

int main() {
  for (const auto [m, n, depth] : {shape{0, 3, 4},
                                   {3, 4, 0},
                                   {1, 1, 1},
                                   {5, 7, 3},
                                   {2, 301, 17},
                                   {131, 3, 29},
                                   {37, 67, 530},
                                   {149, 97, 83}}) {
    const int side = std::max(m, n), room = side * std::max(side, depth) + 1;
    auto af = numbers<float>(room), bf = numbers<float>(room), cf = bf;
    auto ad = numbers<double>(room), bd = numbers<double>(room), cd = bd;
    auto as = numbers<short>(room), bs = numbers<short>(room);
    auto ci = numbers<int>(room);
    rows_first(m, n, depth, af.data(), bf.data(), af.data(), cf.data());
    scaled(m, n, depth, 3, ad.data(), bd.data(), cd.data());
    sum_outermost(m, n, depth, as, bs, ci);
    show("rectangles", cf, cd, ci);
    lower(m, depth, ad.data(), bd.data(), cd.data());
    gram(m, depth, af.data(), cf.data());
    show("lower", cd, cf);
    upper(m, depth, ad.data(), cd.data());
    show("upper", cd);
  }

  auto paths = numbers<int>(3 * 45 * 45, 0, 99), shorter = paths;
  shortest(3, 45, paths.data(), shorter.data());
  // In place, each sum sees those before it.
  shortest(3, 45, paths.data(), paths.data());
  auto square = numbers<double>(20 * 20, 0, 1);
  scaled(4, 4, 4, 1, square.data(), square.data() + 3, square.data());
  show("paths", shorter, paths, square);

  auto image = numbers<float>(23 * 19 * 19),
       weights = numbers<float>(7 * 23 * 25);
  for (const int window : {1, 3, 5, 19}) {
    auto out = numbers<float>(7 * 19 * 19);
    convolve(window == 19 ? 1 : 23, 7, 19, window, image.data(), weights.data(),
             out.data());
    show("convolve", out);
  }
}
