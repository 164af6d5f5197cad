#ifndef CUKE_RUNTIME_DEVICE_GPU_H
#define CUKE_RUNTIME_DEVICE_GPU_H

#include "runtime/device/Queue.h"
#include <memory>

namespace cuke::runtime::device {

/// What cuke keeps for one context. It is never destroyed, so that kernels
/// may run during exit.
class Gpu {
public:
  /// Of the context that was current when this was made.
  const DeviceFacts Facts = platform().facts();
  MemoryPool Memory;

private:
  friend class QueueLoan;
  std::unique_ptr<Queue> takeQueue();
  /// \p Idle must have no copy under way.
  void putBack(std::unique_ptr<Queue> Idle) noexcept;

  std::mutex Lock;
  std::vector<std::unique_ptr<Queue>> IdleQueues;
  size_t QueueCount = 0;
};

/// A queue, borrowed from a GPU.
class QueueLoan {
public:
  QueueLoan(Gpu &From, Stream Users);
  QueueLoan(const QueueLoan &) = delete;
  QueueLoan &operator=(const QueueLoan &) = delete;
  ~QueueLoan();

  Queue &operator*() const { return *Lent; }
  Queue *operator->() const { return Lent.get(); }
  /// For one whose state is unknown.
  void neverReturn() { IsSound = false; }

private:
  Gpu &From;
  std::unique_ptr<Queue> Lent;
  bool IsSound = true;
};

/// Makes a context current for its own lifetime. It prefers the one that owns
/// \p Resident.
class GpuScope {
public:
  explicit GpuScope(const std::optional<Allocation> &Resident);
  GpuScope(const GpuScope &) = delete;
  GpuScope &operator=(const GpuScope &) = delete;
  ~GpuScope() { platform().leave(Stay); }

  Gpu &operator*() const { return *Entered; }
  Gpu *operator->() const { return Entered; }
  Context context() const { return Stay.Chosen; }

private:
  const Visit Stay;
  Gpu *Entered = nullptr;
};

} // namespace cuke::runtime::device

#endif
