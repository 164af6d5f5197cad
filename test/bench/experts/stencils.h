/// Experts' forms of the stencils. Neither keeps a second image.
#ifndef CUKE_TEST_BENCH_EXPERTS_STENCILS_H
#define CUKE_TEST_BENCH_EXPERTS_STENCILS_H

#include <algorithm>
#include <omp.h>
#include <vector>

namespace expert {

inline void blur(int height, int width, const float *in, float *out) {
#pragma omp parallel for
  for (long y = 1; y < height - 1; ++y) {
    const float *centre = in + y * width;
    const long pitch = width;
#pragma omp simd
    for (long x = 1; x < pitch - 1; ++x) {
      const auto column = [=](long at) {
        return centre[at - pitch] + centre[at] + centre[at + pitch];
      };
      out[y * pitch + x] = (column(x - 1) + column(x) + column(x + 1)) / 9;
    }
  }
}

// A new row waits in a buffer until the row below it is done. A strip's first
// and last rows wait for the barrier, since its neighbours read them.
inline void jacobi2d(int n, int steps, double *u) {
#pragma omp parallel num_threads(                                              \
        std::clamp((n - 2) / 2, 1, omp_get_max_threads()))
  {
    const long side = n, strip = omp_get_thread_num(),
               strips = omp_get_num_threads();
    const long top = 1 + (side - 2) * strip / strips;
    const long bottom = (side - 2) * (strip + 1) / strips;
    std::vector<double> buffers(3 * side);
    const auto buffer = [&](long i) {
      return &buffers[(i == top ? 2 : i % 2) * side];
    };
    const auto settle = [&](long i) {
      std::copy_n(buffer(i) + 1, side - 2, u + i * side + 1);
    };
    for (int step = 0; step < steps && top <= bottom; ++step) {
      for (long i = top; i <= bottom; ++i) {
        const double *old = u + i * side;
        double *fresh = buffer(i);
#pragma omp simd
        for (long j = 1; j < side - 1; ++j)
          fresh[j] =
              (old[j - side] + old[j + side] + old[j - 1] + old[j + 1]) / 4;
        if (i > top + 1)
          settle(i - 1);
      }
#pragma omp barrier
      settle(top);
      settle(bottom);
#pragma omp barrier
    }
  }
}

} // namespace expert

#endif
