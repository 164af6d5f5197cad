/// Experts' forms of the contractions, which leave the work to OpenBLAS.
#ifndef CUKE_TEST_BENCH_EXPERTS_PRODUCTS_H
#define CUKE_TEST_BENCH_EXPERTS_PRODUCTS_H

#include <algorithm>
#include <cblas.h>
#include <vector>

namespace expert {

inline void matmul(int rows, int cols, int depth, const float *A,
                   const float *B, float *C) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, cols, depth, 1,
              A, depth, B, cols, 0, C, cols);
}

inline void gram(int rows, int cols, const double *A, double *G) {
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, cols, rows, 1, A, cols, 0,
              G, cols);
#pragma omp parallel for schedule(static, 8)
  for (long i = 0; i < cols; ++i)
    for (long j = i + 1; j < cols; ++j)
      G[i * cols + j] = G[j * cols + i];
}

// Each thread lays out the windows of a few rows, which stay in its cache, and
// multiplies them by itself.
inline void conv2d(int batch, int channels, int filters, int height, int width,
                   const float *in, const float *weights, float *out) {
  const long lines = height - 2, length = width - 2, taps = channels * 9L;
  const long band = std::max(256 / length, 1L);
#pragma omp parallel
  {
    thread_local std::vector<float> windows;
    windows.resize(taps * band * length);
#pragma omp for collapse(2)
    for (long image = 0; image < batch; ++image)
      for (long top = 0; top < lines; top += band) {
        const long own = std::min(band, lines - top), pixels = own * length;
        for (long tap = 0; tap < taps; ++tap)
          for (long y = 0; y < own; ++y) {
            const long line =
                (image * channels + tap / 9) * height + top + y + tap / 3 % 3;
            std::copy_n(in + line * width + tap % 3, length,
                        &windows[tap * pixels + y * length]);
          }
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, filters,
                    int(pixels), int(taps), 1, weights, int(taps),
                    windows.data(), int(pixels), 0,
                    out + (image * filters * lines + top) * length,
                    int(lines * length));
      }
  }
}

} // namespace expert

#endif
