// What the examples share: test data, a clock and a checksum.
#ifndef CUKE_EXAMPLES_MEASURE_H
#define CUKE_EXAMPLES_MEASURE_H

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

// The same numbers from 0 to below 1 in every run.
inline float next_random() {
  static unsigned state = 1;
  state = state * 1664525U + 1013904223U;
  return static_cast<float>(state >> 8) / (1 << 24);
}

inline std::vector<float> random_floats(std::size_t count) {
  std::vector<float> numbers(count);
  std::generate(numbers.begin(), numbers.end(), next_random);
  return numbers;
}

// Prints the fastest of twenty calls.
template <typename function> void print_time(function work) {
  using clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  for (int call = 0; call < 20; ++call) {
    const clock::time_point start = clock::now();
    work();
    best = std::min<decltype(best)>(best, clock::now() - start);
  }
  std::printf("time %.3f ms\n", best.count());
}

// The weights make a value in the wrong place show.
template <typename range> void print_checksum(const range &values) {
  double sum = 0;
  unsigned place = 0;
  for (const double value : values)
    sum += std::abs(value) * (1 + place++ % 7);
  std::printf("checksum %.9g\n", sum);
}

#endif
