/// What the runtime tells the program's sanitizer, if it has one. The runtime
/// itself is built without any, so it finds them through weak symbols.
#ifndef CUKE_RUNTIME_SANITIZERS_H
#define CUKE_RUNTIME_SANITIZERS_H

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_init();
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void *);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void *);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace cuke::runtime {

/// If so, memory must be freed rather than kept for later: a spare block would
/// hide an overrun, or a use after its end.
inline bool addressesAreChecked() { return __asan_init != nullptr; }

/// With `happensAfter` on the same \p Tag, shows ThreadSanitizer an order that
/// OpenMP ensures out of its sight.
inline void happensBefore(void *Tag) {
  if (__tsan_release)
    __tsan_release(Tag);
}

inline void happensAfter(void *Tag) {
  if (__tsan_acquire)
    __tsan_acquire(Tag);
}

} // namespace cuke::runtime

#endif
