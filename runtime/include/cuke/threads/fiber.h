/// A stack on which a function can be paused, made with the C library's
/// contexts.
#ifndef CUKE_THREADS_FIBER_H
#define CUKE_THREADS_FIBER_H

#include "../tensor/errors.h"

#include <sys/mman.h>
#include <ucontext.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CUKE_FIBER_ASAN
#elif __has_feature(thread_sanitizer)
#define CUKE_FIBER_TSAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define CUKE_FIBER_ASAN
#elif defined(__SANITIZE_THREAD__)
#define CUKE_FIBER_TSAN
#endif

#ifdef CUKE_FIBER_ASAN
#include <sanitizer/asan_interface.h>
#elif defined(CUKE_FIBER_TSAN)
#include <sanitizer/tsan_interface.h>
#endif

// A sanitizer would count such a call on one stack and its return on another.
#ifdef __clang__
#define CUKE_FIBER_SWITCH                                                      \
  [[gnu::noinline, clang::disable_sanitizer_instrumentation]]
#else
#define CUKE_FIBER_SWITCH [[gnu::noipa, gnu::no_sanitize("address", "thread")]]
#endif

namespace cuke_detail {

class fiber {
public:
  /// `body` runs again and again.
  explicit fiber(void (*body)()) : body_(body) {
    if (stack_ == MAP_FAILED)
      raise<std::bad_alloc>();
    mprotect(stack_, guard_bytes, PROT_NONE);
#ifdef CUKE_FIBER_TSAN
    inside_.tracked = __tsan_create_fiber(0);
#endif
  }
  fiber(const fiber &) = delete;
  fiber &operator=(const fiber &) = delete;
  ~fiber() {
#ifdef CUKE_FIBER_ASAN
    __asan_unpoison_memory_region(stack_, stack_bytes);
#elif defined(CUKE_FIBER_TSAN)
    __tsan_destroy_fiber(inside_.tracked);
#endif
    munmap(stack_, stack_bytes);
  }

  /// Returns when the fiber pauses.
  void resume() {
    if (!inside_.is_saved)
      prepare();
    go(outside_, inside_);
  }
  void pause() { go(inside_, outside_); }

private:
  static constexpr std::size_t stack_bytes = 512 << 10, guard_bytes = 64 << 10;

  struct side {
    ucontext_t context;
    void *registers[5];
    bool is_saved = false;
    // For the sanitizers.
    void *tracked = nullptr;
    const void *stack = nullptr;
    std::size_t stack_bytes = 0;
  };

  static fiber *&starting() {
    static thread_local fiber *which;
    return which;
  }

  [[gnu::noinline]] void prepare() {
    getcontext(&inside_.context);
    inside_.stack = inside_.context.uc_stack.ss_sp = stack_;
    inside_.stack_bytes = inside_.context.uc_stack.ss_size = stack_bytes;
    inside_.context.uc_link = nullptr;
    makecontext(&inside_.context, enter, 0);
    starting() = this;
  }

  static void enter() {
    fiber &self = *starting();
    arrived(nullptr, self.outside_);
    for (;;)
      self.body_();
  }

  static void arrived([[maybe_unused]] void *saved,
                      [[maybe_unused]] side &from) {
#ifdef CUKE_FIBER_ASAN
    __sanitizer_finish_switch_fiber(saved, &from.stack, &from.stack_bytes);
#endif
  }

  CUKE_FIBER_SWITCH static void go(side &from, side &to) {
    void *saved = nullptr;
    from.is_saved = true;
#ifdef CUKE_FIBER_ASAN
    __sanitizer_start_switch_fiber(&saved, to.stack, to.stack_bytes);
#elif defined(CUKE_FIBER_TSAN)
    from.tracked = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.tracked, 0);
#endif
    exchange(from, to);
    arrived(saved, to);
  }

#ifdef __x86_64__
  // swapcontext makes a system call, which would be nearly all of a barrier's
  // time. The two builtins may not stand in one function.
  CUKE_FIBER_SWITCH static void exchange(side &from, side &to) {
    if (!__builtin_setjmp(from.registers))
      jump(to);
    __asm__ volatile(""); // A tail call would give up this frame.
  }
  CUKE_FIBER_SWITCH static void jump(side &to) {
    if (to.is_saved)
      __builtin_longjmp(to.registers, 1);
    setcontext(&to.context);
  }
#else
  static void exchange(side &from, side &to) {
    swapcontext(&from.context, &to.context);
  }
#endif

  void (*body_)();
  void *stack_ = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  side inside_, outside_;
};

} // namespace cuke_detail

#undef CUKE_FIBER_ASAN
#undef CUKE_FIBER_SWITCH
#undef CUKE_FIBER_TSAN

#endif
