#include "runtime/device/Gpu.h"

#include <map>

namespace cuke::runtime::device {

std::unique_ptr<Queue> Gpu::takeQueue() {
  const std::lock_guard Guard(Lock);
  if (IdleQueues.empty()) {
    IdleQueues.reserve(++QueueCount); // So that putBack cannot fail.
    return std::make_unique<Queue>();
  }
  std::unique_ptr<Queue> Taken = std::move(IdleQueues.back());
  IdleQueues.pop_back();
  return Taken;
}

void Gpu::putBack(std::unique_ptr<Queue> Idle) noexcept {
  const std::lock_guard Guard(Lock);
  IdleQueues.push_back(std::move(Idle));
}

QueueLoan::QueueLoan(Gpu &From, Stream Users)
    : From(From), Lent(From.takeQueue()) {
  Lent->begin(Users);
}

QueueLoan::~QueueLoan() {
  if (IsSound)
    From.putBack(std::move(Lent));
}

GpuScope::GpuScope(const std::optional<Allocation> &Resident)
    : Stay(platform().enter(Resident)) {
  struct Contexts {
    std::mutex Lock;
    std::map<unsigned long long, Gpu> ById;
  };
  try {
    static auto &Known = *new Contexts;
    const std::lock_guard Guard(Known.Lock);
    Entered = &Known.ById[Stay.Id];
  } catch (...) {
    platform().leave(Stay);
    throw;
  }
}

} // namespace cuke::runtime::device
