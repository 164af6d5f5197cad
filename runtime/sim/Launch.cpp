#include "runtime/sim/Launch.h"

#include "runtime/SavedFloatingPoint.h"
#include <cfenv>
#include <numeric>

namespace cuke::runtime::sim {
namespace {

constexpr Dim3 LargestGrid = {0x7fffffff, 65535, 65535};
constexpr Dim3 LargestBlock = {1024, 1024, 64};
constexpr unsigned MaxBlockThreads = 1024, MaxArgumentBytes = 4096;

bool fits(Dim3 Extent, Dim3 Limit) {
  return Extent.x <= Limit.x && Extent.y <= Limit.y && Extent.z <= Limit.z &&
         volumeOf(Extent) > 0;
}

} // namespace

Launch::Launch(const cuke_rt_sim_kernel &Kernel, Dim3 Grid, Dim3 Block,
               void *const *Given)
    : Kernel(Kernel), Grid(Grid), Block(Block) {
  size_t Bytes = 0;
  for (const unsigned *Size = Kernel.argument_sizes; *Size; ++Size) {
    Arguments.emplace_back(static_cast<const char *>(*Given++), *Size);
    Bytes += *Size;
  }
  require(fits(Grid, LargestGrid) && fits(Block, LargestBlock) &&
          volumeOf(Block) <= MaxBlockThreads && Bytes <= MaxArgumentBytes);
}

void Launch::run(std::minstd_rand &Random) {
  // A GPU neither sees the host's rounding mode nor raises its flags.
  const SavedFloatingPoint Hosts;
  std::fesetenv(FE_DFL_ENV);
  std::vector<void *> Slots;
  Slots.reserve(Arguments.size());
  for (std::string &Argument : Arguments)
    Slots.push_back(Argument.data());
  BlockRunner Runner(Kernel, Slots.data(), Grid, Block, Random);

  // A step that shares no factor with the count visits each block once.
  const unsigned long long Blocks = volumeOf(Grid);
  unsigned long long Rank = Random() % Blocks, Step = Random();
  while (std::gcd(Step, Blocks) != 1)
    ++Step;
  for (unsigned long long Done = 0; Done < Blocks; ++Done) {
    Runner.run(pointOf(Rank, Grid));
    Rank = (Rank + Step) % Blocks;
  }
}

} // namespace cuke::runtime::sim
