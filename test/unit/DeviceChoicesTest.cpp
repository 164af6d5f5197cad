#include "runtime/device/CostModel.h"
#include "runtime/device/Geometry.h"
#include <gtest/gtest.h>

namespace cuke::runtime::device {
namespace {

constexpr Hardware Card = {132LL * 2048, false};

TEST(DeviceGeometry, StaysWithinCudasLimitsAtAnySize) {
  const long long Counts[] = {0, 1, 31, 1000, 70'000, 1LL << 33, 1LL << 62};
  for (const cuke_rt_shape Shape :
       {cuke_rt_threads, cuke_rt_teams, cuke_rt_teams_if_few})
    for (const unsigned Most : {32u, 96u, 1024u})
      for (const long long X : Counts)
        for (const long long Y : Counts) {
          const auto [Grid, Block, SharedBytes] = chooseGeometry(
              {.shape = Shape, .block_size = Most}, {X, Y, Y}, Card);
          ASSERT_LE(Block.volume(), Most);
          ASSERT_EQ(Block.volume() % 32, 0);
          ASSERT_GT(Grid.volume(), 0);
          ASSERT_LT(Grid.X, 1LL << 31);
          ASSERT_LT(std::max(Grid.Y, Grid.Z), 65536);
        }
}

TEST(DeviceGeometry, ARowGetsAWarpIfShortAndABlockIfLong) {
  const cuke_rt_kernel Rows = {.shape = cuke_rt_teams, .block_size = 256};
  EXPECT_EQ(chooseGeometry(Rows, {100, 1'000'000}, Card).Block.X, 32);
  EXPECT_EQ(chooseGeometry(Rows, {100'000, 1000}, Card).Block.X, 256);
}

cuke_rt_estimate streamOver(double Elements, double Steps) {
  return {.parallel_work = 5 * Elements * Steps,
          .threads = Elements,
          .traffic = 8 * Elements * Steps,
          .transfer = 8 * Elements,
          .launches = Steps};
}

TEST(DeviceCostModel, OnePassDoesNotPayForItsTransfers) {
  EXPECT_LT(secondsGainedOnGpu(streamOver(1e8, 1), 16), 0);
  EXPECT_GT(secondsGainedOnGpu(streamOver(1e8, 100), 16), 0);
}

TEST(DeviceCostModel, ManySmallLaunchesLose) {
  EXPECT_LT(secondsGainedOnGpu(streamOver(1e3, 1e6), 2), 0);
}

TEST(DeviceCostModel, CudaStartsOnceItWouldHavePaid) {
  StartupAccount Account;
  EXPECT_FALSE(Account.paysForStart(0.2));
  EXPECT_TRUE(Account.paysForStart(0.2));
}

} // namespace
} // namespace cuke::runtime::device
