#ifndef CUKE_RUNTIME_TUNING_TUNELAUNCH_H
#define CUKE_RUNTIME_TUNING_TUNELAUNCH_H

#include "runtime/device/Gpu.h"
#include "runtime/device/Plan.h"

namespace cuke::runtime::tuning {

/// A launch whose bytes are on the device, and that is about to be queued.
struct ReadyLaunch {
  const device::Dispatch &Usual;
  device::Dim3 Iterations;
  /// Its arrays, as `Bytes` knows them.
  std::span<const unsigned long long> Bases;
  const device::Plan &Bytes;
  device::Gpu &On;
  device::Queue &Work;
};

/// The fastest of the geometries that give \p Next the same bits, after trials
/// on copies of its outputs if that is not yet known. The usual one unless its
/// kernel is tuned.
device::Geometry tunedGeometry(const ReadyLaunch &Next);

} // namespace cuke::runtime::tuning

#endif
