/// Whether a region is faster on a GPU. Every figure in it is an assumption
/// about a data-centre card on PCIe 4: no GPU has measured them.
#ifndef CUKE_RUNTIME_DEVICE_COSTMODEL_H
#define CUKE_RUNTIME_DEVICE_COSTMODEL_H

#include <atomic>
#include <cuke/device_abi.h>

namespace cuke::runtime::device {

/// One core does this much before a GPU has begun.
inline bool isTooSmallForGpu(const cuke_rt_estimate &Estimate) {
  return Estimate.parallel_work < 1e5;
}

/// The seconds that a GPU would gain over \p Cores. Negative if it would lose.
double secondsGainedOnGpu(const cuke_rt_estimate &Estimate, int Cores);

/// Starts CUDA once the calls that went without it have lost as much as the
/// start takes. That costs at most twice what foresight would.
class StartupAccount {
public:
  bool paysForStart(double SecondsGained);

private:
  std::atomic<double> Forgone = 0;
};

} // namespace cuke::runtime::device

#endif
