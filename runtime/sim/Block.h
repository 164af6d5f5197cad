#ifndef CUKE_RUNTIME_SIM_BLOCK_H
#define CUKE_RUNTIME_SIM_BLOCK_H

#include "runtime/sim/Memory.h"
#include <cuke/device_abi.h>
#include <cuke/threads/fiber.h>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace cuke::runtime::sim {

using Dim3 = cuke_rt_sim_dim3;
using Fiber = cuke_detail::fiber;

inline unsigned long long volumeOf(Dim3 Extent) {
  return 1ULL * Extent.x * Extent.y * Extent.z;
}

/// The point of \p Extent that has this \p Rank, with x changing fastest.
inline Dim3 pointOf(unsigned long long Rank, Dim3 Extent) {
  return {static_cast<unsigned>(Rank % Extent.x),
          static_cast<unsigned>(Rank / Extent.x % Extent.y),
          static_cast<unsigned>(Rank / Extent.x / Extent.y)};
}

/// Runs the threads of one block after another. A thread runs until it waits or
/// ends, and then any other that is able to may follow it.
class BlockRunner {
public:
  BlockRunner(const cuke_rt_sim_kernel &Kernel, void *const *Arguments,
              Dim3 Grid, Dim3 Block, std::minstd_rand &Random);

  /// Says why on stderr, and throws, if the threads break CUDA's rules.
  void run(Dim3 BlockIndex);

private:
  static constexpr unsigned WarpSize = 32;
  enum class State { Able, AtBarrier, InWarpOp, Ended };
  struct Thread {
    Dim3 Index;
    std::unique_ptr<Fiber> Own;
    State Is = State::Able;
    // Of the operation in which it waits.
    cuke_rt_sim_warp_op Op = cuke_rt_sim_syncwarp;
    unsigned Line = 0, Mask = 0, Operand = 0, Width = 0;
    unsigned long long Given = 0, Received = 0;
  };
  /// A bit for each lane.
  struct Warp {
    unsigned Living = 0, Waiting = 0;
  };

  // These run on a thread's fiber.
  static void runThread();
  static void syncBlock(unsigned Line);
  static unsigned long long syncWarp(cuke_rt_sim_warp_op Op, unsigned Mask,
                                     unsigned long long Value, unsigned Operand,
                                     unsigned Width, unsigned Line);

  unsigned rankOf(const Thread &T) const { return &T - Threads.data(); }
  void step(Thread &T);
  void wake(Thread &T);
  void tryBarrier();
  void tryWarpOp(const Thread &Waiter);
  [[noreturn]] void fail(const Thread &T, const std::string &What) const;

  static inline BlockRunner *Active = nullptr;
  const cuke_rt_sim_kernel &Kernel;
  void *const *Arguments;
  std::minstd_rand &Random;
  /// Kernels keep its address, and it always describes `Current`.
  cuke_rt_sim_thread Seen;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  std::vector<Thread *> Able, AtBarrier;
  Thread *Current = nullptr;
  size_t Living = 0;
};

} // namespace cuke::runtime::sim

#endif
