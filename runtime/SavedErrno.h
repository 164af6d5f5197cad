#ifndef CUKE_RUNTIME_SAVEDERRNO_H
#define CUKE_RUNTIME_SAVEDERRNO_H

#include <cerrno>

namespace cuke::runtime {

/// Hides from the user's program what a scope does to errno.
struct SavedErrno {
  SavedErrno() = default;
  SavedErrno(const SavedErrno &) = delete;
  SavedErrno &operator=(const SavedErrno &) = delete;
  ~SavedErrno() { errno = Value; }

  int Value = errno;
};

} // namespace cuke::runtime

#endif
