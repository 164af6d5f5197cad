#include "runtime/sim/Block.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace cuke::runtime::sim {
namespace {

/// Never destroyed, since exit handlers may launch kernels.
std::vector<std::unique_ptr<Fiber>> &idleFibers() {
  static auto &Idle = *new std::vector<std::unique_ptr<Fiber>>;
  return Idle;
}

template <typename Visitor> void forEachLane(unsigned Lanes, Visitor Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Lanes)));
}

/// A lane whose source lies outside its segment keeps its own value.
unsigned sourceLane(cuke_rt_sim_warp_op Op, unsigned Lane, unsigned Operand,
                    unsigned Width) {
  const unsigned Place = Lane % Width, First = Lane - Place;
  switch (Op) {
  case cuke_rt_sim_shfl:
    return First + Operand % Width;
  case cuke_rt_sim_shfl_up:
    return Operand <= Place ? Lane - Operand : Lane;
  case cuke_rt_sim_shfl_down:
    return Operand < Width - Place ? Lane + Operand : Lane;
  case cuke_rt_sim_shfl_xor:
    return (Lane ^ Operand) < First + Width ? Lane ^ Operand : Lane;
  case cuke_rt_sim_syncwarp:
  case cuke_rt_sim_ballot:
    break;
  }
  return Lane;
}

} // namespace

BlockRunner::BlockRunner(const cuke_rt_sim_kernel &Kernel,
                         void *const *Arguments, Dim3 Grid, Dim3 Block,
                         std::minstd_rand &Random)
    : Kernel(Kernel), Arguments(Arguments), Random(Random),
      Seen{{}, {}, Block, Grid, syncBlock, syncWarp}, Threads(volumeOf(Block)),
      Warps((Threads.size() + WarpSize - 1) / WarpSize) {
  for (Thread &T : Threads)
    T.Index = pointOf(rankOf(T), Block);
}

void BlockRunner::runThread() {
  Thread &T = *Active->Current;
  Active->Kernel.run(Active->Arguments, &Active->Seen);
  T.Is = State::Ended;
  T.Own->pause();
}

void BlockRunner::syncBlock(unsigned Line) {
  Active->Current->Is = State::AtBarrier;
  Active->Current->Line = Line;
  Active->Current->Own->pause();
}

unsigned long long BlockRunner::syncWarp(cuke_rt_sim_warp_op Op, unsigned Mask,
                                         unsigned long long Value,
                                         unsigned Operand, unsigned Width,
                                         unsigned Line) {
  Thread &T = *Active->Current;
  T.Is = State::InWarpOp;
  T.Op = Op;
  T.Line = Line;
  T.Mask = Mask;
  T.Operand = Operand;
  T.Width = Width;
  T.Given = Value;
  T.Own->pause();
  return T.Received;
}

void BlockRunner::fail(const Thread &T, const std::string &What) const {
  const Dim3 Block = Seen.block_idx, Own = T.Index;
  std::fprintf(stderr,
               "cuke: sim: %s, line %u, block (%u, %u, %u), thread (%u, %u, "
               "%u): %s\n",
               Kernel.name, T.Line, Block.x, Block.y, Block.z, Own.x, Own.y,
               Own.z, What.c_str());
  throw Result(LaunchFailed);
}

void BlockRunner::wake(Thread &T) {
  T.Is = State::Able;
  Able.push_back(&T);
}

/// As on a GPU, nothing waits for a thread that has ended.
void BlockRunner::tryBarrier() {
  if (AtBarrier.size() < Living)
    return;
  for (Thread *T : AtBarrier) {
    if (T->Line != AtBarrier.front()->Line)
      fail(*T, "other threads wait at the barrier on line " +
                   std::to_string(AtBarrier.front()->Line));
    wake(*T);
  }
  AtBarrier.clear();
}

void BlockRunner::tryWarpOp(const Thread &Waiter) {
  Warp &Own = Warps[rankOf(Waiter) / WarpSize];
  Thread *Lanes = &Threads[size_t{rankOf(Waiter)} / WarpSize * WarpSize];
  const unsigned Members = Waiter.Mask & Own.Living;
  bool AllHere = (Members & ~Own.Waiting) == 0;
  forEachLane(AllHere ? Members : 0, [&](unsigned Lane) {
    AllHere &= Lanes[Lane].Mask == Waiter.Mask && Lanes[Lane].Op == Waiter.Op;
  });
  if (!AllHere)
    return;
  Own.Waiting &= ~Members;
  unsigned long long Votes = 0;
  forEachLane(Members,
              [&](unsigned Lane) { Votes |= Lanes[Lane].Given << Lane; });
  forEachLane(Members, [&](unsigned Lane) {
    Thread &T = Lanes[Lane];
    const unsigned Source = sourceLane(T.Op, Lane, T.Operand, T.Width);
    T.Received = T.Op == cuke_rt_sim_ballot ? Votes
                 : Members >> Source & 1    ? Lanes[Source].Given
                                            : ~0ULL;
    wake(T);
  });
}

void BlockRunner::step(Thread &T) {
  if (!T.Own && idleFibers().empty()) {
    T.Own = std::make_unique<Fiber>(runThread);
  } else if (!T.Own) {
    T.Own = std::move(idleFibers().back());
    idleFibers().pop_back();
  }
  Current = &T;
  Seen.thread_idx = T.Index;
  T.Own->resume();

  const unsigned Lane = rankOf(T) % WarpSize, First = rankOf(T) - Lane;
  Warp &Own = Warps[First / WarpSize];
  if (T.Is == State::InWarpOp) {
    if (!(T.Mask >> Lane & 1))
      fail(T, "the mask of a warp operation leaves out the thread itself");
    if (!std::has_single_bit(T.Width) || T.Width > WarpSize)
      fail(T, "the width of a shuffle is not a power of two up to 32");
    Own.Waiting |= 1U << Lane;
    return tryWarpOp(T);
  }
  if (T.Is == State::AtBarrier) {
    AtBarrier.push_back(&T);
  } else {
    idleFibers().push_back(std::move(T.Own));
    --Living;
    Own.Living &= ~(1U << Lane);
    forEachLane(Own.Waiting,
                [&](unsigned Other) { tryWarpOp(Threads[First + Other]); });
  }
  tryBarrier();
}

void BlockRunner::run(Dim3 BlockIndex) {
  Active = this;
  Seen.block_idx = BlockIndex;
  std::fill(Kernel.shared_begin, Kernel.shared_end, Poison);
  Living = Threads.size();
  for (Thread &T : Threads) {
    Warps[rankOf(T) / WarpSize].Living |= 1U << rankOf(T) % WarpSize;
    wake(T);
  }
  while (!Able.empty()) {
    std::swap(Able[Random() % Able.size()], Able.back());
    Thread &Next = *Able.back();
    Able.pop_back();
    step(Next);
  }
  for (const Thread &T : Threads)
    if (T.Is == State::InWarpOp)
      fail(T, "it waits in a warp operation for threads that never come");
}

} // namespace cuke::runtime::sim
