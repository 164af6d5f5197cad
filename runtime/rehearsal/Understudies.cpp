#include "runtime/rehearsal/Understudies.h"

#include "runtime/OpenMP.h"
#include "runtime/rehearsal/Rehearsal.h"
#include <atomic>
#include <condition_variable>
#include <pthread.h>
#include <vector>

namespace cuke::runtime {
namespace {

/// They spin between jobs, as OpenMP's threads do between close calls.
struct Cast {
  int Size = 1;
  void (*Work)(void *) = nullptr;
  void *Context = nullptr;
  std::atomic<int> Named = 0;
  alignas(128) std::atomic<unsigned> Jobs = 0;
  alignas(128) std::atomic<int> AtWork = 0;
};

constinit Cast *Understudies = nullptr;
constinit thread_local int OwnNumber = 0;

template <typename Test> void spinUntil(Test IsOver) {
  for (unsigned Spins = 1; !IsOver(); ++Spins) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (Spins % 1024 == 0) // There may be more threads than processors.
      sched_yield();
  }
}

[[noreturn]] void *understudy(void *) {
  Cast &All = *Understudies;
  OwnNumber = ++All.Named;
  for (unsigned Done = 0;; ++Done) {
    spinUntil([&] { return All.Jobs != Done; });
    All.Work(All.Context);
    --All.AtWork;
  }
}

void runOnUnderstudies(void (*Work)(void *), void *Context, unsigned,
                       unsigned) {
  Cast &All = *Understudies;
  All.Work = Work;
  All.Context = Context;
  All.AtWork = All.Size;
  ++All.Jobs;
  Work(Context);
  spinUntil([&] { return All.AtWork == 1; });
  All.AtWork = 0;
}

struct Sleep {
  const std::function<void(std::span<const cpu_set_t>)> &Work;
  std::vector<cpu_set_t> Places;
  std::mutex Lock;
  std::condition_variable Changed;
  bool IsOver = false;

  void join() {
    std::unique_lock Guard(Lock);
    if (threadNumber() != 0) {
      sched_getaffinity(0, sizeof(cpu_set_t), &Places.emplace_back());
      Changed.notify_all();
      return Changed.wait(Guard, [&] { return IsOver; });
    }
    Changed.wait(Guard, [&] { return std::ssize(Places) == teamSize() - 1; });
    Work(Places);
    IsOver = true;
    Changed.notify_all();
  }
};

} // namespace

void whileThreadsSleep(
    const std::function<void(std::span<const cpu_set_t>)> &Work) {
  const int Threads = threadsAvailable();
  if (Threads == 1)
    return Work({});
  Sleep Shared{Work, {}, {}, {}};
  Shared.Places.reserve(Threads);
  runOnEveryThread([](void *Context) { static_cast<Sleep *>(Context)->join(); },
                   &Shared);
}

void startUnderstudies(std::span<const cpu_set_t> Places) {
  constexpr size_t StackBytes = 8 << 20;
  Understudies = new (reserveOrFail(sizeof(Cast))) Cast;
  Understudies->Size = static_cast<int>(Places.size()) + 1;
  for (const cpu_set_t &Place : Places) {
    pthread_attr_t How;
    pthread_attr_init(&How);
    // A stack that the C library had kept would lie within the journal.
    pthread_attr_setstack(&How, reserveOrFail(StackBytes), StackBytes);
    pthread_attr_setaffinity_np(&How, sizeof Place, &Place);
    pthread_t Thread;
    if (pthread_create(&Thread, &How, understudy, nullptr) != 0)
      Rehearsal::fail();
  }
  // Their start may allocate, which must be over before the journal opens.
  spinUntil([] { return Understudies->Named == Understudies->Size - 1; });
  static constexpr ThreadLibrary Own = {
      runOnUnderstudies, [] { return Understudies->Size; },
      [] { return Understudies->Size; }, [] { return OwnNumber; },
      []() -> int { return Understudies->AtWork != 0; }};
  replaceOpenMP(&Own);
}

} // namespace cuke::runtime
