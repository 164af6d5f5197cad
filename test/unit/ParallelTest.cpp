#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cuke/abi.h>
#include <gmock/gmock.h>
#include <latch>
#include <limits>
#include <mutex>
#include <thread>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace {

/// OMP_NUM_THREADS, which CTest sets.
constexpr int Threads = 4;

template <typename Fn> bool forEachChunk(long long Chunks, const Fn &Body) {
  return cuke_rt_parallel(
      [](const void *Context, long long Chunk) {
        return (*static_cast<const Fn *>(Context))(Chunk);
      },
      &Body, Chunks);
}

struct Parallel : testing::Test {
  void SetUp() override {
    // With fewer threads, the chunks here would wait for each other for ever.
    ASSERT_STREQ(std::getenv("OMP_DYNAMIC"), "false")
        << "run this through CTest";
    ASSERT_STREQ(std::getenv("OMP_NUM_THREADS"), "4")
        << "run this through CTest";
  }

  /// Calls \p Body with each thread's number, on that thread.
  template <typename Fn> static void onEachThread(const Fn &Body) {
    std::latch AllHere(Threads);
    forEachChunk(Threads, [&](long long Chunk) {
      const int Before = errno;
      AllHere.arrive_and_wait();
      errno = Before; // The wait's system call may leave EAGAIN.
      Body(Chunk);
      return true;
    });
  }

  static void expectEachChunkOnce(long long Chunks) {
    std::vector<int> Runs(Chunks);
    EXPECT_TRUE(forEachChunk(Chunks, [&](long long Chunk) {
      return ++std::atomic_ref(Runs[Chunk]) > 0;
    }));
    EXPECT_THAT(Runs, testing::Each(1));
  }
};

TEST_F(Parallel, RunsEachChunkOnce) {
  for (const long long Chunks : {0, 1, 2, 3, 4, 5, 17, 100'003})
    expectEachChunkOnce(Chunks);
  EXPECT_TRUE(forEachChunk(-1, [](long long) { return false; }));
}

TEST_F(Parallel, ServesConcurrentCallers) {
  std::vector<std::jthread> Callers(3);
  for (std::jthread &Caller : Callers)
    Caller = std::jthread([] {
      for (int Round = 0; Round < 10; ++Round)
        expectEachChunkOnce(1000);
    });
}

TEST_F(Parallel, EachThreadStartsOnItsOwnShare) {
  std::latch AllHere(Threads);
  std::mutex Lock;
  std::map<std::thread::id, long long> First;
  forEachChunk(40, [&](long long Chunk) {
    std::unique_lock Guard(Lock);
    const bool IsFirst =
        First.emplace(std::this_thread::get_id(), Chunk).second;
    Guard.unlock();
    if (IsFirst)
      AllHere.arrive_and_wait();
    return true;
  });
  EXPECT_EQ(First[std::this_thread::get_id()], 0);
  using testing::_, testing::Pair;
  EXPECT_THAT(First, testing::UnorderedElementsAre(Pair(_, 0), Pair(_, 10),
                                                   Pair(_, 20), Pair(_, 30)));
}

TEST_F(Parallel, OthersFinishTheShareOfAThreadThatIsHeldUp) {
  std::latch TheRest(99);
  EXPECT_TRUE(forEachChunk(100, [&](long long Chunk) {
    Chunk == 0 ? TheRest.wait() : TheRest.count_down();
    return true;
  }));
}

TEST_F(Parallel, ReportsAnAbandonedChunk) {
  for (const long long Bad : {0, 50, 99})
    EXPECT_FALSE(
        forEachChunk(100, [&](long long Chunk) { return Chunk != Bad; }));
  EXPECT_FALSE(forEachChunk(1, [](long long) { return false; }));
}

TEST_F(Parallel, ACallFromAChunkStaysOnItsThread) {
  onEachThread([](long long) {
    const std::thread::id Caller = std::this_thread::get_id();
    EXPECT_TRUE(forEachChunk(
        100, [&](long long) { return std::this_thread::get_id() == Caller; }));
  });
}

TEST_F(Parallel, TheLastChunkToSetErrnoWins) {
  errno = EINVAL;
  onEachThread([](long long) {});
  EXPECT_EQ(errno, EINVAL);
  onEachThread([](long long Chunk) {
    if (Chunk < 3)
      errno = Chunk == 2 ? EDOM : ERANGE;
  });
  EXPECT_EQ(errno, EDOM);
}

TEST_F(Parallel, WorkersRoundAsTheCallerDoes) {
  for (const int Mode : {FE_DOWNWARD, FE_TONEAREST}) {
    std::fesetround(Mode);
    const volatile float One = 1;
    const volatile float Third = One / 3;
    onEachThread([&](long long) {
      EXPECT_EQ(std::fegetround(), Mode);
      EXPECT_EQ(One / 3, Third);
    });
  }
}

#ifdef __x86_64__
TEST_F(Parallel, WorkersFlushDenormalsIfTheCallerDoes) {
  const volatile float Least = std::numeric_limits<float>::min();
  for (const bool Flush : {true, false}) {
    _MM_SET_FLUSH_ZERO_MODE(Flush ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    onEachThread([&](long long) { EXPECT_EQ(Least / 2 == 0, Flush); });
  }
}
#endif

TEST_F(Parallel, WorkersRaiseExceptionsForTheCallerOnce) {
  std::feclearexcept(FE_ALL_EXCEPT);
  onEachThread([](long long Chunk) {
    if (Chunk == 3)
      std::feraiseexcept(FE_DIVBYZERO);
  });
  EXPECT_TRUE(std::fetestexcept(FE_DIVBYZERO));
  std::feclearexcept(FE_ALL_EXCEPT);
  onEachThread([](long long) {});
  EXPECT_FALSE(std::fetestexcept(FE_DIVBYZERO));
}

} // namespace
