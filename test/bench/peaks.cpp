// Measures what all the cores can do at best: single-precision arithmetic, and
// updating an array that no cache holds.
#include "../workloads/timing.h"
#include <cstdio>
#include <omp.h>
#include <vector>

namespace {

#ifdef __AVX512F__
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
using floats = float __attribute__((vector_size(lanes * sizeof(float))));

double peak_flops() {
  // Enough chains to hide the latency of two units.
  constexpr int chains = 12, rounds = 2'000'000;
  volatile float seed = 0.5f, sink = 0;
  const double seconds = fastest([&] {
#pragma omp parallel
    {
      const floats factor = floats{} + seed;
      floats sums[chains];
      for (int chain = 0; chain < chains; ++chain)
        sums[chain] = factor + float(chain);
      for (int round = 0; round < rounds; ++round)
        for (floats &sum : sums)
          sum = sum * factor + factor;
      for (const floats &sum : sums)
        for (int lane = 0; lane < lanes; ++lane)
#pragma omp atomic
          sink += sum[lane];
    }
  });
  return 2.0 * lanes * chains * rounds * omp_get_max_threads() / seconds;
}

double peak_bandwidth() {
  constexpr long length = 1L << 26;
  std::vector<float> x(length, 1), y(length, 1);
  const double seconds = fastest([&] {
#pragma omp parallel for simd
    for (long i = 0; i < length; ++i)
      y[i] += x[i];
  });
  return 3.0 * sizeof(float) * length / seconds;
}

} // namespace

int main() {
  std::printf("flops %.0f\nbytes %.0f\n", peak_flops(), peak_bandwidth());
}
