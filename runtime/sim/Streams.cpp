#include "runtime/sim/Streams.h"

#include <algorithm>
#include <set>

namespace cuke::runtime::sim {

/// About as many as CUDA queues before it makes the host wait.
static constexpr size_t MaxPendingTasks = 1024;

static bool areOrdered(const Stream *A, const Stream *B) {
  return A == B || (!A && B->IsBlocking) || (!B && A->IsBlocking);
}

void Streams::enqueue(const Stream *On, std::function<void()> Work) {
  if (Pending.size() == MaxPendingTasks)
    waitForAll();
  Pending.push_back({now(On), std::move(Work)});
  ++Enqueued;
}

bool Streams::isIdle(const Stream *On) const {
  return std::ranges::none_of(
      Pending, [&](const Task &Each) { return Each.At.On == On; });
}

void Streams::waitFor(Event Awaited) {
  std::set<const Stream *> Waiting = {Awaited.On};
  for (auto Each = Pending.rbegin(); Each != Pending.rend(); ++Each) {
    Each->IsDue = Each->At.TasksBefore < Awaited.TasksBefore &&
                  std::ranges::any_of(
                      Waiting,
                      [&](const Stream *Later) {
                        return areOrdered(Each->At.On, Later);
                      });
    if (Each->IsDue)
      Waiting.insert(Each->At.On);
  }
  runDue();
}

void Streams::waitForAll() {
  for (Task &Each : Pending)
    Each.IsDue = true;
  runDue();
}

void Streams::runDue() {
  if (std::ranges::none_of(Pending, &Task::IsDue))
    return;
  Allocated.openDevice();
  try {
    for (const Task &Each : Pending)
      if (Each.IsDue)
        Each.Work();
  } catch (Result Code) {
    Failure = Code;
    Pending.clear();
  }
  Allocated.closeDevice();
  std::erase_if(Pending, std::mem_fn(&Task::IsDue));
  require(Failure == Result::Success, Failure);
}

} // namespace cuke::runtime::sim
