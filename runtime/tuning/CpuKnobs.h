/// What the rest of the runtime asks of the tuned call that is running.
#ifndef CUKE_RUNTIME_TUNING_CPUKNOBS_H
#define CUKE_RUNTIME_TUNING_CPUKNOBS_H

#include <array>
#include <atomic>
#include <bitset>
#include <utility>

namespace cuke::runtime::tuning {

/// Sets the knobs of this thread's call for its own lifetime.
class CpuKnobs {
public:
  enum Name { Threads, Lookahead, Tiles, Tasks, Count };
  static constexpr int UsualLookahead = 3072, UsualTiles = 100;

  explicit CpuKnobs(const std::array<int, Count> &Values)
      : Values(Values), Outer(std::exchange(Current, this)) {
    if (!AnyHaveBeenSet.load(std::memory_order_relaxed))
      AnyHaveBeenSet.store(true, std::memory_order_relaxed);
  }
  CpuKnobs(const CpuKnobs &) = delete;
  CpuKnobs &operator=(const CpuKnobs &) = delete;
  ~CpuKnobs() { Current = Outer; }

  /// \p Usual, unless a tuned call is running on this thread.
  static int get(Name Which, int Usual) {
    // Spares other programs the look-up of a thread's variable.
    if (!AnyHaveBeenSet.load(std::memory_order_relaxed) || !Current)
      return Usual;
    Current->Asked.set(Which);
    return Current->Values[Which];
  }

  std::bitset<Count> Asked;

private:
  static inline constinit std::atomic<bool> AnyHaveBeenSet = false;
  static inline constinit thread_local CpuKnobs *Current = nullptr;

  const std::array<int, Count> Values;
  CpuKnobs *const Outer;
};

} // namespace cuke::runtime::tuning

#endif
