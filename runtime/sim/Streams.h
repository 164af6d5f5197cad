#ifndef CUKE_RUNTIME_SIM_STREAMS_H
#define CUKE_RUNTIME_SIM_STREAMS_H

#include "runtime/sim/Memory.h"
#include <functional>
#include <vector>

namespace cuke::runtime::sim {

struct Stream {
  /// Whether it waits for the legacy default stream, and that for it.
  bool IsBlocking;
};

/// A place in a stream; a null stream is the legacy default one.
struct Event {
  const Stream *On = nullptr;
  unsigned long long TasksBefore = 0;
};

/// Runs each task as late as CUDA might, so a wait that is missing shows.
class Streams {
public:
  explicit Streams(Memory &Allocated) : Allocated(Allocated) {}

  void enqueue(const Stream *On, std::function<void()> Work);
  Event now(const Stream *On) const { return {On, Enqueued}; }
  bool isIdle(const Stream *On) const;
  void waitFor(Event Awaited);
  void waitForAll();

  /// What a task threw. As with CUDA, it lasts until the context is reset.
  Result Failure = Result::Success;

private:
  struct Task {
    Event At;
    std::function<void()> Work;
    bool IsDue = false;
  };
  void runDue();

  Memory &Allocated;
  std::vector<Task> Pending;
  unsigned long long Enqueued = 0;
};

} // namespace cuke::runtime::sim

#endif
