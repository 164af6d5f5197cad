#ifndef CUKE_RUNTIME_KERNELTABLE_H
#define CUKE_RUNTIME_KERNELTABLE_H

#include "runtime/SavedErrno.h"
#include <atomic>
#include <map>
#include <mutex>
#include <pthread.h>
#include <string>

namespace cuke::runtime {

/// The process's one \p Row for each kernel's name, to be printed at exit. It
/// is never destroyed, and a forked child starts with an empty one.
template <typename Row> class KernelTable {
public:
  using Rows = std::map<std::string, Row, std::less<>>;

  template <typename Change> static auto update(const char *Kernel, Change Do) {
    const SavedErrno Errno;
    KernelTable &Table = instance();
    const std::lock_guard Guard(Table.Lock);
    return Do(Table.All[Kernel]);
  }

  static Rows rows() {
    if (!Only)
      return {};
    const std::lock_guard Guard(Only.load()->Lock);
    return Only.load()->All;
  }

private:
  static KernelTable &instance() {
    [[maybe_unused]] static const int Once = [] {
      Only = new KernelTable;
      return pthread_atfork(nullptr, nullptr, [] { Only = new KernelTable; });
    }();
    return *Only;
  }

  static inline constinit std::atomic<KernelTable *> Only = nullptr;

  std::mutex Lock;
  Rows All;
};

} // namespace cuke::runtime

#endif
