#include "runtime/Backoff.h"
#include <gtest/gtest.h>

using namespace std::chrono_literals;

namespace cuke::runtime {
namespace {

constexpr Clock::time_point Now(1h);

TEST(Backoff, IgnoresSlowCallsThatComeAlone) {
  Backoff Threads;
  for (int Count = 0; Count < 10; ++Count) {
    Threads.record(Now, 4ms);
    Threads.record(Now, 10us);
  }
  EXPECT_FALSE(Threads.isPaused(Now));
}

TEST(Backoff, PausesLongerEachTimeUpToALimit) {
  Backoff Threads;
  Threads.record(Now, 8ms);
  for (const auto Pause : {16ms, 32ms, 64ms, 128ms, 200ms, 200ms}) {
    Threads.record(Now, 8ms);
    EXPECT_TRUE(Threads.isPaused(Now + Pause - 1ms));
    EXPECT_FALSE(Threads.isPaused(Now + Pause));
  }
}

} // namespace
} // namespace cuke::runtime
