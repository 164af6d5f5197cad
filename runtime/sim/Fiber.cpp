#include "runtime/sim/Fiber.h"

#include <cstdlib>
#include <ucontext.h>

// swapcontext makes a system call, which would be nearly all of sim's time. The
// builtins are also hidden from sanitizers, which expect one stack per thread.
#ifdef __x86_64__
#define CUKE_SET_JUMP(To) __builtin_setjmp(reinterpret_cast<void **>(To))
#define CUKE_JUMP(To) __builtin_longjmp(reinterpret_cast<void **>(To), 1)
#else
#define CUKE_SET_JUMP(To) _setjmp(To)
#define CUKE_JUMP(To) _longjmp(To, 1)
#endif

namespace cuke::runtime::sim {

/// The builtins may not both stand in one function.
[[noreturn, gnu::noinline]] static void jump(std::jmp_buf To) { CUKE_JUMP(To); }

void Fiber::enter() {
  for (;;)
    Running->Body();
}

void Fiber::start() {
  HasStarted = true;
  ucontext_t Context;
  getcontext(&Context);
  Context.uc_stack = {.ss_sp = Stack.bytes().data(),
                      .ss_flags = 0,
                      .ss_size = Stack.bytes().size()};
  Context.uc_link = nullptr;
  makecontext(&Context, enter, 0);
  setcontext(&Context);
  std::abort();
}

void Fiber::resume() {
  Running = this;
  if (CUKE_SET_JUMP(Outside))
    return;
  if (HasStarted)
    jump(Inside);
  start();
}

void Fiber::pause() {
  if (!CUKE_SET_JUMP(Running->Inside))
    jump(Running->Outside);
}

} // namespace cuke::runtime::sim
