#ifndef CUKE_RUNTIME_SIM_FIBER_H
#define CUKE_RUNTIME_SIM_FIBER_H

#include "runtime/sim/Memory.h"
#include <csetjmp>

namespace cuke::runtime::sim {

/// A stack on which a function can be paused. One runs at a time.
class Fiber {
public:
  /// \p Body runs again and again.
  explicit Fiber(void (*Body)()) : Body(Body) {}

  /// Returns when the fiber pauses.
  void resume();
  /// For the fiber that is running.
  static void pause();

private:
  [[noreturn]] static void enter();
  [[noreturn]] void start();

  static constexpr size_t StackBytes = 256 << 10;
  static inline Fiber *Running = nullptr;

  void (*Body)();
  GuardedPages Stack{StackBytes};
  bool HasStarted = false;
  std::jmp_buf Inside, Outside;
};

} // namespace cuke::runtime::sim

#endif
