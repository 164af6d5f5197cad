/// Experts' forms of the loops that reduce each row.
#ifndef CUKE_TEST_BENCH_EXPERTS_ROWS_H
#define CUKE_TEST_BENCH_EXPERTS_ROWS_H

#include <algorithm>
#include <cmath>

namespace expert {

inline void softmax_rows(int rows, int cols, const float *x, float *y) {
#pragma omp parallel for
  for (long i = 0; i < rows; ++i) {
    const float *from = x + i * cols;
    float *to = y + i * cols, largest = from[0], sum = 0;
#pragma omp simd reduction(max : largest)
    for (int j = 0; j < cols; ++j)
      largest = std::fmax(largest, from[j]);
#pragma omp simd reduction(+ : sum)
    for (int j = 0; j < cols; ++j)
      sum += to[j] = std::exp(from[j] - largest);
    const float share = 1 / sum;
#pragma omp simd
    for (int j = 0; j < cols; ++j)
      to[j] *= share;
  }
}

inline void layer_norm(int rows, int cols, const float *x, const float *gamma,
                       const float *beta, float *y) {
#pragma omp parallel for
  for (long i = 0; i < rows; ++i) {
    const float *from = x + i * cols;
    float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (int j = 0; j < cols; ++j) {
      sum += from[j];
      squares += from[j] * from[j];
    }
    const float mean = sum / float(cols);
    const float scale =
        1 / std::sqrt(squares / float(cols) - mean * mean + 1e-5f);
#pragma omp simd
    for (int j = 0; j < cols; ++j)
      y[i * cols + j] = (from[j] - mean) * scale * gamma[j] + beta[j];
  }
}

inline void nbody(int n, const float *x, const float *y, const float *z,
                  const float *mass, float *ax, float *ay, float *az) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float along_x = 0, along_y = 0, along_z = 0;
#pragma omp simd reduction(+ : along_x, along_y, along_z)
    for (int j = 0; j < n; ++j) {
      const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      const float nearness = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 1e-3f);
      const float pull = mass[j] * nearness * nearness * nearness;
      along_x += pull * dx;
      along_y += pull * dy;
      along_z += pull * dz;
    }
    ax[i] = along_x;
    ay[i] = along_y;
    az[i] = along_z;
  }
}

inline void spmv_csr(int rows, const int *row_start, const int *column,
                     const double *value, const double *x, double *y) {
#pragma omp parallel for schedule(guided, 1024)
  for (int i = 0; i < rows; ++i) {
    double sum = 0;
    // The rows are too short for gathers.
#pragma clang loop vectorize(disable)
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

inline void transe(int batch, int dim, const float *E, const float *R,
                   const int *h, const int *t, const int *r, float *score) {
#pragma omp parallel for
  for (int b = 0; b < batch; ++b) {
    const long length = dim;
    const float *head = E + h[b] * length, *tail = E + t[b] * length,
                *relation = R + r[b] * length;
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < dim; ++i)
      sum +=
          (head[i] - tail[i] + relation[i]) * (head[i] - tail[i] + relation[i]);
    score[b] = std::sqrt(sum);
  }
}

} // namespace expert

#endif
