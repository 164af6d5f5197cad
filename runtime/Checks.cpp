/// Finds the faults of a checked launch, whose blocks run one after another.
#include "runtime/SavedErrno.h"
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cuke/abi.h>
#include <pthread.h>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cuke::runtime {
namespace {

constexpr long long WarpSize = 32;

/// Something that a thread has done.
struct Deed {
  cuke_rt_event Kind = cuke_rt_enters;
  const char *File = nullptr;
  unsigned Line = 0;
  long long Rank = 0;
  /// Counts a block's deeds from 1; 0 for none.
  unsigned long long Time = 0;

  long long warp() const { return Rank / WarpSize; }
  std::string place() const { return File + (":" + std::to_string(Line)); }
};

/// Of many deeds, those that any other thread would conflict with first.
class Witnesses {
public:
  void add(const Deed &New) {
    if (Kept[0].Rank != New.Rank)
      Kept[Kept[0].warp() == New.warp() ? 1 : 2] = Kept[0];
    Kept[0] = New;
  }
  std::span<const Deed> all() const { return Kept; }

private:
  /// The last, one of another lane, and one of another warp.
  std::array<Deed, 3> Kept;
};

/// What is known of a byte of shared memory.
struct Cell {
  Deed Store;
  Witnesses Loads, Updates;
  bool IsSet = false;
};

class Checker {
public:
  void note(Deed Now, const char *Name, const long long *Numbers);

private:
  struct Array {
    long long Address;
    std::vector<Cell> Cells;
  };
  struct Thread {
    unsigned long long BarriersReached = 0;
    /// When it last came to its warp's barrier, and left it.
    unsigned long long ArrivedWithWarp = 0, LeftWithWarp = 0;
  };

  void beginBlock(const long long *Numbers);
  void share(long long Address, long long Bytes);
  void access(const Deed &Now, const char *Name, long long Address,
              long long Bytes, bool NeedsValue);
  void checkOrder(const Deed &Now, const char *Name, const Deed &Earlier) const;
  void leaveBarrier(const Deed &Now);
  std::string threadAt(long long Rank) const;
  [[noreturn]] void fail(const Deed &Now, const std::string &What) const;

  std::array<long long, 3> Block{}, Extent{};
  std::vector<Thread> Threads;
  std::vector<Array> Arrays;
  unsigned long long Clock = 0, LastBarrier = 0, BarriersPassed = 0;
};

std::string listed(long long X, long long Y, long long Z) {
  return "(" + std::to_string(X) + ", " + std::to_string(Y) + ", " +
         std::to_string(Z) + ")";
}

std::string named(const char *Name, const char *Otherwise) {
  return *Name ? "'" + std::string(Name) + "'" : Otherwise;
}

const char *verbFor(const Deed &Access) {
  return Access.Kind == cuke_rt_loads    ? "reads"
         : Access.Kind == cuke_rt_stores ? "writes"
                                         : "updates";
}

std::string Checker::threadAt(long long Rank) const {
  return "thread " + listed(Rank % Extent[0], Rank / Extent[0] % Extent[1],
                            Rank / Extent[0] / Extent[1]);
}

void Checker::fail(const Deed &Now, const std::string &What) const {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: cuke: block %s, %s: %s\n", Now.place().c_str(),
               listed(Block[0], Block[1], Block[2]).c_str(),
               threadAt(Now.Rank).c_str(), What.c_str());
  std::abort();
}

void Checker::beginBlock(const long long *Numbers) {
  Block = {Numbers[0], Numbers[2], Numbers[4]};
  Extent = {Numbers[1], Numbers[3], Numbers[5]};
  Threads.assign(Extent[0] * Extent[1] * Extent[2], {});
  Arrays.clear();
  BarriersPassed = 0;
}

void Checker::share(long long Address, long long Bytes) {
  Arrays.push_back({Address, std::vector<Cell>(Bytes)});
}

void Checker::checkOrder(const Deed &Now, const char *Name,
                         const Deed &Earlier) const {
  if (Earlier.Time <= LastBarrier || Earlier.Rank == Now.Rank ||
      (Earlier.warp() == Now.warp() &&
       Threads[Earlier.Rank].ArrivedWithWarp > Earlier.Time &&
       Threads[Now.Rank].LeftWithWarp > Earlier.Time))
    return;
  fail(Now, std::string("race: it ") + verbFor(Now) + " an element of " +
                named(Name, "shared memory") + " that " +
                threadAt(Earlier.Rank) + " " + verbFor(Earlier) + " at " +
                Earlier.place() + ", with no barrier between");
}

void Checker::access(const Deed &Now, const char *Name, long long Address,
                     long long Bytes, bool NeedsValue) {
  for (Array &Each : Arrays) {
    const long long Offset = Address - Each.Address;
    if (Offset < 0 || Offset + Bytes > std::ssize(Each.Cells))
      continue;
    for (Cell &Byte : std::span(Each.Cells).subspan(Offset, Bytes)) {
      checkOrder(Now, Name, Byte.Store);
      for (const auto &[Kind, Others] : {std::pair{cuke_rt_loads, &Byte.Loads},
                                         {cuke_rt_updates, &Byte.Updates}})
        if (Now.Kind == Kind)
          Others->add(Now);
        else
          for (const Deed &Other : Others->all())
            checkOrder(Now, Name, Other);
      if (Now.Kind == cuke_rt_stores)
        Byte.Store = Now;
      else if (!Byte.IsSet && NeedsValue)
        fail(Now, std::string("it ") + verbFor(Now) + " byte " +
                      std::to_string(Offset) + " of " +
                      named(Name, "shared memory") +
                      ", which no thread has set before a barrier");
      Byte.IsSet = true;
    }
  }
}

void Checker::leaveBarrier(const Deed &Now) {
  if (Threads[Now.Rank].BarriersReached == BarriersPassed)
    return;
  for (const Thread &Each : Threads)
    if (Each.BarriersReached == BarriersPassed)
      fail(Now, "it waits at a barrier that " +
                    threadAt(&Each - Threads.data()) + " does not reach");
  LastBarrier = Now.Time;
  ++BarriersPassed;
}

void Checker::note(Deed Now, const char *Name, const long long *Numbers) {
  Now.Time = ++Clock;
  switch (Now.Kind) {
  case cuke_rt_enters:
    if (Now.Rank == 0)
      beginBlock(Numbers);
    return;
  case cuke_rt_shares:
    if (Now.Rank == 0)
      share(Numbers[0], Numbers[1]);
    return;
  case cuke_rt_indexes:
    if (Numbers[0] < 0 || Numbers[0] >= Numbers[1])
      fail(Now, "out of bounds: the index is " + std::to_string(Numbers[0]) +
                    ", and the extent " + std::to_string(Numbers[1]));
    return;
  case cuke_rt_reaches:
    if (Numbers[0] < 0 || Numbers[0] > Numbers[2] - Numbers[1])
      fail(Now, "out of bounds: it uses element " +
                    std::to_string(Numbers[0] / Numbers[1]) + " of " +
                    named(Name, "an array") + ", which has " +
                    std::to_string(Numbers[2] / Numbers[1]));
    return;
  case cuke_rt_loads:
  case cuke_rt_stores:
  case cuke_rt_updates:
    return access(Now, Name, Numbers[0], Numbers[1], Numbers[2]);
  case cuke_rt_arrives:
    ++Threads[Now.Rank].BarriersReached;
    return;
  case cuke_rt_leaves:
    return leaveBarrier(Now);
  case cuke_rt_arrives_with_warp:
    Threads[Now.Rank].ArrivedWithWarp = Now.Time;
    return;
  case cuke_rt_leaves_with_warp:
    Threads[Now.Rank].LeftWithWarp = Now.Time;
    return;
  }
}

/// Under a key, since destructors and exit handlers may launch after those of
/// `thread_local` objects have run.
Checker &ownChecker() {
  static const pthread_key_t Key = [] {
    pthread_key_t Made{};
    if (pthread_key_create(&Made, [](void *Own) {
          delete static_cast<Checker *>(Own);
        }) != 0) {
      std::fputs("cuke: cannot check a launch, as no pthread key is left\n",
                 stderr);
      std::abort();
    }
    return Made;
  }();
  auto *Own = static_cast<Checker *>(pthread_getspecific(Key));
  if (!Own)
    pthread_setspecific(Key, Own = new Checker);
  return *Own;
}

} // namespace
} // namespace cuke::runtime

void cuke_rt_check(int Event, const char *File, unsigned Line, const char *Name,
                   const long long *Numbers) noexcept {
  using namespace cuke::runtime;
  const SavedErrno Errno;
  ownChecker().note({cuke_rt_event(Event), File, Line, Numbers[0]}, Name,
                    Numbers + 1);
}
