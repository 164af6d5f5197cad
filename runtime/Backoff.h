#ifndef CUKE_RUNTIME_BACKOFF_H
#define CUKE_RUNTIME_BACKOFF_H

#include <algorithm>
#include <atomic>
#include <chrono>

namespace cuke::runtime {

using Clock = std::chrono::steady_clock;

/// Does without threads for a while when they keep making calls slower.
///
/// OpenMP waits for every thread of its team. Where other work holds the
/// processors that takes a time slice, which can be a hundred times the call.
class Backoff {
public:
  /// Less than any time slice, and more than waking a thread takes.
  static constexpr Clock::duration Tolerated = std::chrono::microseconds(500);
  static constexpr Clock::duration LongestPause =
      std::chrono::milliseconds(200);

  bool isPaused(Clock::time_point Now) const {
    return Now < PausedUntil.load(Relaxed);
  }

  /// Notes a call that ended at \p Now and took \p Lost longer than one thread
  /// would have. One slow call is chance; each further one doubles the pause.
  void record(Clock::time_point Now, Clock::duration Lost) {
    const int Earlier = Strikes.load(Relaxed);
    if (Lost <= Tolerated) {
      if (Earlier > 0)
        Strikes.store(Earlier - 1, Relaxed);
      return;
    }
    Strikes.store(std::min(Earlier + 1, MaxStrikes), Relaxed);
    if (Earlier > 0)
      PausedUntil.store(Now + std::min(Lost * (1 << Earlier), LongestPause),
                        Relaxed);
  }

private:
  static constexpr int MaxStrikes = 5;
  /// Concurrent callers may lose each other's updates, which costs only time.
  static constexpr auto Relaxed = std::memory_order_relaxed;

  std::atomic<int> Strikes = 0;
  std::atomic<Clock::time_point> PausedUntil = Clock::time_point();
};

} // namespace cuke::runtime

#endif
