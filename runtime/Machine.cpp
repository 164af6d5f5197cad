/// What generated code sizes its tiles by.
#include "runtime/OpenMP.h"
#include "runtime/SavedErrno.h"
#include "runtime/tuning/CpuKnobs.h"
#include <algorithm>
#include <atomic>
#include <cuke/abi.h>
#include <unistd.h>

namespace cuke::runtime {
namespace {

/// Waking a thread takes a few microseconds.
constexpr long long Grain = 1 << 17;

using tuning::CpuKnobs;

/// Tuning gives only numbers that OMP_NUM_THREADS could, and never turns more
/// into one, which may leave the work to the user's own code.
long long threadsToPlanFor() {
  const int Available = threadsAvailable();
  if (Available == 1)
    return 1;
  return std::max(CpuKnobs::get(CpuKnobs::Threads, Available) *
                      CpuKnobs::get(CpuKnobs::Tasks, 1),
                  2);
}

long long measureCache(unsigned Level) {
  // The C library does not know these on every processor.
  constexpr long long Least[] = {32 << 10, 256 << 10, 1 << 20};
  constexpr int Names[] = {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE,
                           _SC_LEVEL3_CACHE_SIZE};
  // It gives the last level for a whole socket, which a machine may share.
  constexpr long long MostPerThread = 4 << 20;
  const SavedErrno Errno;
  long long Bytes = sysconf(Names[Level]);
  if (Level == 2)
    Bytes /= std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L);
  return std::clamp(Bytes, Least[Level], MostPerThread);
}

} // namespace
} // namespace cuke::runtime

long long cuke_rt_machine(unsigned Fact) noexcept {
  using namespace cuke::runtime;
  if (Fact == cuke_rt_threads_available)
    return threadsToPlanFor();
  if (Fact == cuke_rt_grain)
    return Grain;
  if (Fact == cuke_rt_tile_percent)
    return CpuKnobs::get(CpuKnobs::Tiles, CpuKnobs::UsualTiles);
  if (Fact == cuke_rt_lookahead) // Every fact is positive.
    return std::max(
        CpuKnobs::get(CpuKnobs::Lookahead, CpuKnobs::UsualLookahead), 1);
  static constinit std::atomic<long long> Caches[3] = {};
  const unsigned Level = Fact - cuke_rt_cache1;
  if (Caches[Level].load(std::memory_order_relaxed) == 0)
    Caches[Level].store(measureCache(Level), std::memory_order_relaxed);
  return Caches[Level].load(std::memory_order_relaxed);
}
