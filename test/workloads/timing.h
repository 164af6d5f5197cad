#ifndef CUKE_TEST_WORKLOADS_TIMING_H
#define CUKE_TEST_WORKLOADS_TIMING_H

#include <algorithm>
#include <chrono>

// The seconds of the fastest call after a warm-up, over at least 3 calls and
// 0.3 s.
template <class Call> double fastest(Call call) {
  using clock = std::chrono::steady_clock;
  call();
  double best = 0, total = 0;
  for (int calls = 0; calls < 3 || total < 0.3; ++calls) {
    const clock::time_point start = clock::now();
    call();
    const std::chrono::duration<double> took = clock::now() - start;
    best = calls == 0 ? took.count() : std::min(best, took.count());
    total += took.count();
  }
  return best;
}

#endif
