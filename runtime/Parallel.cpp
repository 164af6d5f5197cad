/// Shares chunks among threads, and makes them look like the calling thread.
#include "runtime/Backoff.h"
#include "runtime/OpenMP.h"
#include "runtime/Sanitizers.h"
#include "runtime/SavedErrno.h"
#include "runtime/tuning/CpuKnobs.h"
#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdint>
#include <cuke/abi.h>
#include <memory>
#include <span>

namespace cuke::runtime {
namespace {

using ChunkBody = bool (*)(const void *Context, long long Chunk);
constexpr auto Relaxed = std::memory_order_relaxed;

/// Two cache lines, since processors fetch them in pairs.
constexpr size_t Apart = 128;
/// Bounds the stack that a call takes. Any further threads only steal.
constexpr long long MaxShares = 256;

constinit Backoff Contention;

/// One thread's run of chunks. Its owner works from the front and thieves from
/// the back, so repeated sweeps find their data in the same cache.
struct alignas(Apart) Share {
  Share(long long Begin, long long End)
      : Begin(Begin), End(End), Left(End - Begin) {}

  /// Reserves one chunk, at either end.
  bool claim() { return Left.fetch_sub(1, Relaxed) > 0; }

  const long long Begin, End;
  std::atomic<long long> Left, Stolen = 0;
  /// How long its owner spent on chunks, stolen ones included.
  Clock::duration Busy{};
};

/// An errno and its chunk, ordered so that the last chunk's is the greatest.
struct ChunkError {
  static constexpr unsigned ErrnoBits = 12;
  static uint64_t pack(long long Chunk, int Errno) {
    return static_cast<uint64_t>(Chunk) << ErrnoBits | Errno;
  }
  static int errnoOf(uint64_t Packed) {
    return static_cast<int>(Packed % (1U << ErrnoBits));
  }
};

/// One call, as all its threads see it. They write to it only in rare cases.
struct alignas(Apart) Job {
  Job(ChunkBody Body, const void *Context, std::span<Share> Shares,
      long long Threads)
      : Body(Body), Context(Context), Shares(Shares), Threads(Threads) {
    fegetmode(&CallerMode);
  }

  void work();
  void runShares(size_t Thread);
  void runChunk(long long Chunk);

  const ChunkBody Body;
  const void *const Context;
  const std::span<Share> Shares;
  /// Any others of the team stay idle.
  const long long Threads;
  femode_t CallerMode;
  const int CallerExceptions = fetestexcept(FE_ALL_EXCEPT);
  std::atomic<int> NewExceptions = 0;
  std::atomic<bool> Abandoned = false;
  std::atomic<uint64_t> LastError = 0;
};

void Job::runChunk(long long Chunk) {
  errno = 0;
  if (!Body(Context, Chunk))
    Abandoned.store(true, Relaxed);
  if (errno == 0)
    return;
  const uint64_t Error = ChunkError::pack(Chunk, errno);
  uint64_t Known = LastError.load(Relaxed);
  while (Known < Error &&
         !LastError.compare_exchange_weak(Known, Error, Relaxed)) {
  }
}

void Job::runShares(size_t Thread) {
  const Clock::time_point Start = Clock::now();
  if (Thread < Shares.size()) {
    Share &Own = Shares[Thread];
    for (long long Chunk = Own.Begin; !Abandoned.load(Relaxed) && Own.claim();
         ++Chunk)
      runChunk(Chunk);
  }
  for (size_t Step = 1; Step <= Shares.size(); ++Step) {
    Share &Victim = Shares[(Thread + Step) % Shares.size()];
    // Looking first keeps a finished share's cache line from bouncing.
    while (!Abandoned.load(Relaxed) && Victim.Left.load(Relaxed) > 0 &&
           Victim.claim())
      runChunk(Victim.End - 1 - Victim.Stolen.fetch_add(1, Relaxed));
  }
  if (Thread < Shares.size())
    Shares[Thread].Busy = Clock::now() - Start;
}

void Job::work() {
  const int Thread = threadNumber();
  if (Thread == 0) // The caller itself.
    return runShares(0);
  if (Thread >= Threads)
    return;

  femode_t OwnMode;
  fegetmode(&OwnMode);
  // Clearing is slow, and needless for flags that the caller has raised anyway.
  const int Watched = FE_ALL_EXCEPT & ~CallerExceptions;
  if (const int Stale = fetestexcept(Watched))
    feclearexcept(Stale);
  fesetmode(&CallerMode);
  runShares(Thread);
  if (const int Raised = fetestexcept(Watched))
    NewExceptions.fetch_or(Raised, Relaxed);
  fesetmode(&OwnMode);
}

void recordTimeLost(Clock::time_point Start, std::span<const Share> Shares) {
  const Clock::time_point End = Clock::now();
  Clock::duration Lost = End - Start;
  // Each share lies in another processor's cache, so read as few as will do.
  for (size_t Index = 0; Index < Shares.size() && Lost > Backoff::Tolerated;
       ++Index)
    Lost -= Shares[Index].Busy;
  Contention.record(End, Lost);
}

int threadsFor(long long Chunks) {
  const int Available = Chunks > 1 ? threadsAvailable() : 1;
  using tuning::CpuKnobs;
  return Available > 1 ? CpuKnobs::get(CpuKnobs::Threads, Available) : 1;
}

bool runOnThreads(ChunkBody Body, const void *Context, long long Chunks,
                  long long Threads, Clock::time_point Start) {
  const long long Count = std::min({Threads, Chunks, MaxShares});
  auto *Shares = static_cast<Share *>(
      __builtin_alloca_with_align(Count * sizeof(Share), 8 * Apart));
  auto StartOf = [&](long long Index) {
    return Chunks / Count * Index + std::min(Index, Chunks % Count);
  };
  for (long long Index = 0; Index < Count; ++Index)
    std::construct_at(Shares + Index, StartOf(Index), StartOf(Index + 1));

  SavedErrno Errno;
  Job Call(Body, Context, std::span(Shares, Count), Threads);
  // The whole team, even for few chunks: libgomp ends the threads that a
  // smaller team leaves out, and must then start them again.
  happensBefore(&Call);
  runOnEveryThread(
      [](void *Shared) {
        auto *Call = static_cast<Job *>(Shared);
        happensAfter(Call);
        Call->work();
        // Another tag, or a late thread would seem to follow an early one.
        happensBefore(&Call->Abandoned);
      },
      &Call);
  happensAfter(&Call.Abandoned);
  if (!threadCountIsFixed())
    recordTimeLost(Start, Call.Shares);
  if (Call.Abandoned.load(Relaxed))
    return false;
  if (const int Raised = Call.NewExceptions.load(Relaxed))
    fesetexcept(Raised);
  if (const uint64_t Error = Call.LastError.load(Relaxed))
    Errno.Value = ChunkError::errnoOf(Error);
  return true;
}

} // namespace
} // namespace cuke::runtime

bool cuke_rt_parallel(cuke::runtime::ChunkBody Body, const void *Context,
                      long long Chunks) noexcept {
  using namespace cuke::runtime;
  if (const int Threads = threadsFor(Chunks); Threads > 1)
    if (const Clock::time_point Now = Clock::now(); !Contention.isPaused(Now))
      return runOnThreads(Body, Context, Chunks, Threads, Now);
  for (long long Chunk = 0; Chunk < Chunks; ++Chunk)
    if (!Body(Context, Chunk))
      return false;
  return true;
}
