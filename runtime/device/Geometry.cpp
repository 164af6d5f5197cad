#include "runtime/device/Geometry.h"

#include <algorithm>
#include <bit>

namespace cuke::runtime::device {
namespace {

constexpr long long Warp = 32;
constexpr Dim3 MaxGrid = {(1LL << 31) - 1, 65535, 65535};
/// Enough to take several turns on each axis of a small test.
constexpr Dim3 MaxSimulatedGrid = {3, 2, 2};
/// How often a grid may fill the device. The last wave, which leaves some of it
/// idle, is then a small part, and each thread still has several iterations to
/// pay for its start.
constexpr long long MaxWaves = 16;
/// A tile of several rows finds a stencil's neighbours in its own cache.
constexpr long long TileWidth = 64;
/// From here a row keeps a whole block busy, however many rows there are.
constexpr long long LongRow = 4096;
/// Not the number of cores, on which a sum's rounding must not depend.
constexpr long long CpuThreads = 256;
constexpr long long ShortestRun = 32;

long long powerBelow(long long Value) {
  return static_cast<long long>(std::bit_floor<unsigned long long>(Value));
}

/// The least power of two that covers \p Count, kept between two others.
long long powerCovering(long long Count, long long Least, long long Most) {
  return static_cast<long long>(
      std::bit_ceil<unsigned long long>(std::clamp(Count, Least, Most)));
}

/// Adds rows to make whole warps, and then as many as have work.
Dim3 blockOfWidth(long long Width, Dim3 Iterations, long long Threads) {
  if (Iterations.Y == 1) // The kernel may have no loop along y.
    return {std::max(Width, Warp), 1, 1};
  return {
      Width,
      powerCovering(Iterations.Y, std::max(Warp / Width, 1LL), Threads / Width),
      1};
}

Dim3 blockOfThreads(Dim3 Iterations, long long Threads) {
  const long long Rows = powerCovering(Iterations.Y, 1, Threads);
  const long long Widest =
      std::min(std::max(TileWidth, Threads / Rows), Threads);
  return blockOfWidth(powerCovering(Iterations.X, 1, Widest), Iterations,
                      Threads);
}

Dim3 blockOfTeams(cuke_rt_shape Shape, Dim3 Iterations, long long Threads,
                  Hardware Device) {
  if (Shape == cuke_rt_blocks)
    return {Threads, 1, 1};
  const long long Enough = Device.ResidentThreads;
  const long long Rows =
      std::min(Iterations.Y, Enough) * std::min(Iterations.Z, Enough);
  if (Shape == cuke_rt_teams_if_few && Rows >= Enough / 8)
    return blockOfWidth(1, Iterations, Threads);
  if (!Device.HasWarps)
    return Iterations.X < Warp
               ? blockOfWidth(1, Iterations, Threads)
               : Dim3{powerCovering(Iterations.X / 2, Warp, Threads), 1, 1};
  const bool WarpsAreTooFew = Rows < Enough / Warp;
  if (Iterations.X >= (WarpsAreTooFew ? 4 * Warp : LongRow))
    return {powerCovering(Iterations.X / 2, Warp, Threads), 1, 1};
  return blockOfWidth(powerCovering(Iterations.X, 1, Warp), Iterations,
                      Threads);
}

/// The outer axes are cut first, so that runs along x stay long.
Geometry geometryForCpu(cuke_rt_shape Shape, Dim3 Iterations,
                        long long Threads) {
  const long long Z = std::min(Iterations.Z, Threads);
  const long long Y = std::min(Iterations.Y, Threads / Z);
  const long long X = Shape == cuke_rt_threads ? Iterations.X / ShortestRun : 1;
  return {{std::clamp(X, 1LL, Threads / (Y * Z)), Y, Z}, {}};
}

} // namespace

Geometry chooseGeometry(const cuke_rt_kernel &Kernel, Dim3 Iterations,
                        Hardware Device, int GridPercent) {
  const auto Scaled = [&](long long Blocks) {
    return std::max(Blocks * GridPercent / 100, 1LL);
  };
  Iterations = {std::max(Iterations.X, 1LL), std::max(Iterations.Y, 1LL),
                std::max(Iterations.Z, 1LL)};
  if (Device.IsCpu && Kernel.shape != cuke_rt_blocks)
    return geometryForCpu(Kernel.shape, Iterations, Scaled(CpuThreads));
  const long long Threads = powerBelow(Kernel.block_size);
  const bool InTeams = Kernel.shape != cuke_rt_threads;
  const Dim3 Block =
      InTeams ? blockOfTeams(Kernel.shape, Iterations, Threads, Device)
              : blockOfThreads(Iterations, Threads);

  // Each block of a reduction leaves a part, which one block has to merge.
  long long Blocks =
      Scaled(std::max(Device.ResidentThreads / Block.volume(), 1LL) *
             (Kernel.result_bytes ? 1 : MaxWaves));
  auto Take = [&](long long Count, long long PerBlock, long long Limit) {
    const long long Taken =
        std::min({(Count - 1) / PerBlock + 1, Limit, Blocks});
    Blocks /= Taken;
    return Taken;
  };
  const Dim3 Limit = Device.IsSimulated ? MaxSimulatedGrid : MaxGrid;
  return {{Take(Iterations.X, Block.X, InTeams ? 1 : Limit.X),
           Take(Iterations.Y, Block.Y, Limit.Y),
           Take(Iterations.Z, 1, Limit.Z)},
          Block};
}

} // namespace cuke::runtime::device
