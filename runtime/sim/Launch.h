#ifndef CUKE_RUNTIME_SIM_LAUNCH_H
#define CUKE_RUNTIME_SIM_LAUNCH_H

#include "runtime/sim/Block.h"

namespace cuke::runtime::sim {

inline constexpr unsigned MaxSharedBytes = 48 << 10;

/// A kernel that is waiting to run, with a copy of its arguments.
class Launch {
public:
  /// Throws if the launch is past CUDA's limits.
  Launch(const cuke_rt_sim_kernel &Kernel, Dim3 Grid, Dim3 Block,
         void *const *Given);

  /// \p Random decides the order of blocks and of threads.
  void run(std::minstd_rand &Random);

private:
  const cuke_rt_sim_kernel &Kernel;
  Dim3 Grid, Block;
  std::vector<std::string> Arguments;
};

} // namespace cuke::runtime::sim

#endif
