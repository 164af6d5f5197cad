/// Experts' forms of the loops that pass once through memory.
#ifndef CUKE_TEST_BENCH_EXPERTS_STREAMS_H
#define CUKE_TEST_BENCH_EXPERTS_STREAMS_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <omp.h>
#include <span>
#include <vector>

namespace expert {

inline void saxpy(int n, float a, const float *x, float *y) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}

inline double dot(int n, const double *x, const double *y) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

inline void elementwise_chain(std::span<const float> a,
                              std::span<const float> b,
                              std::span<const float> c, std::span<float> out) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < a.size(); ++i) {
    const float affine = a[i] * b[i] + c[i];
    out[i] = std::max(affine, 0.0f) / std::sqrt(a[i] * a[i] + b[i] * b[i] + 1) -
             affine / 2;
  }
}

// Abramowitz and Stegun's formula 26.2.17, since erfc has no vector form.
inline float normal_cdf(float x) {
  const float t = 1 / (1 + 0.2316419f * std::abs(x));
  float series = 1.330274429f;
  for (const float term :
       {-1.821255978f, 1.781477937f, -0.356563782f, 0.319381530f})
    series = series * t + term;
  const float tail = series * t * 0.39894228f * std::exp(-x * x / 2);
  return x < 0 ? tail : 1 - tail;
}

inline void black_scholes(int n, const float *spot, const float *strike,
                          const float *years, float rate, float volatility,
                          float *call, float *put) {
  const float drift = rate + volatility * volatility / 2;
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) {
    const float spread = volatility * std::sqrt(years[i]), price = spot[i];
    const float d1 = (std::log(price / strike[i]) + drift * years[i]) / spread;
    const float discounted = strike[i] * std::exp(-rate * years[i]);
    const float value =
        price * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    call[i] = value;
    put[i] = value - price + discounted;
  }
}

// Blocks are counted in vectors, and then packed without a branch.
inline int filter(int n, const float *x, float threshold, float *out) {
  constexpr int block = 4096;
  const int blocks = (n + block - 1) / block;
  std::vector<int> starts(blocks + 1);
#pragma omp parallel
  {
#pragma omp for
    for (int b = 0; b < blocks; ++b) {
      const float *own = x + std::ptrdiff_t{b} * block;
      starts[b + 1] =
          int(std::count_if(own, own + std::min(block, n - b * block),
                            [=](float v) { return v > threshold; }));
    }
#pragma omp single
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
#pragma omp for
    for (int b = 0; b < blocks; ++b) {
      const float *next = x + std::ptrdiff_t{b} * block;
      const float limit = threshold;
      for (float *to = out + starts[b], *end = out + starts[b + 1];
           to != end;) {
        const float value = *next++;
        *to = value;
        to += value > limit;
      }
    }
  }
  return starts.back();
}

inline void histogram(int n, const float *x, float low, float high, int bins,
                      int *counts) {
  constexpr int block = 512;
  const float per_unit = float(bins) / (high - low);
  std::fill(counts, counts + bins, 0);
#pragma omp parallel for reduction(+ : counts[ : bins])                        \
    firstprivate(low, per_unit, bins)
  for (int first = 0; first < n; first += block) {
    const int length = std::min(block, n - first);
    int places[block];
#pragma omp simd
    for (int k = 0; k < length; ++k)
      places[k] =
          std::min(std::max(int((x[first + k] - low) * per_unit), 0), bins - 1);
    for (int k = 0; k < length; ++k)
      counts[places[k]] += 1;
  }
}

} // namespace expert

#endif
