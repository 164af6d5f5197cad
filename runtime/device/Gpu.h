#ifndef CUKE_RUNTIME_DEVICE_GPU_H
#define CUKE_RUNTIME_DEVICE_GPU_H

#include "runtime/device/Driver.h"
#include "runtime/device/Geometry.h"
#include "runtime/device/Queue.h"
#include <memory>

namespace cuke::runtime::device {

/// What cuke keeps for one CUDA context. It is never destroyed, so that kernels
/// may run during exit.
class Gpu {
public:
  /// Of the current context.
  Gpu();

  std::unique_ptr<Queue> takeQueue();
  /// \p Idle must have no copy under way.
  void putBack(std::unique_ptr<Queue> Idle) noexcept;

  cuda::Device Device = 0;
  /// 90 for sm_90.
  unsigned Architecture = 0;
  Hardware Size{};
  MemoryPool Memory;

private:
  std::mutex Lock;
  std::vector<std::unique_ptr<Queue>> IdleQueues;
  size_t QueueCount = 0;
};

/// Makes a context current for its own lifetime. It prefers the one that owns
/// \p Resident, then the caller's, then the primary context of the first
/// device.
class GpuScope {
public:
  explicit GpuScope(const std::optional<Allocation> &Resident);
  GpuScope(const GpuScope &) = delete;
  GpuScope &operator=(const GpuScope &) = delete;
  ~GpuScope() { restore(); }

  Gpu &operator*() const { return *Entered; }
  Gpu *operator->() const { return Entered; }
  cuda::Context context() const { return Chosen; }

private:
  void restore() noexcept;

  const cuda::Api &Cuda = driver();
  cuda::Context Callers = nullptr, Chosen = nullptr;
  bool HasSwitched = false;
  Gpu *Entered = nullptr;
};

/// Whether CUDA's start has been paid for, by cuke or by the calling thread.
bool cudaHasStarted();

} // namespace cuke::runtime::device

#endif
