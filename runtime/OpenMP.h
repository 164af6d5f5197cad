#ifndef CUKE_RUNTIME_OPENMP_H
#define CUKE_RUNTIME_OPENMP_H

namespace cuke::runtime {

/// How many threads a parallel region would have here. One inside a region, in
/// a forked child, and where there is no OpenMP library.
int threadsAvailable();

/// Whether OMP_DYNAMIC=false forbids using fewer threads than are available.
bool threadCountIsFixed();

/// Calls \p Work on every thread of the pool. The caller is thread 0. Needs
/// `threadsAvailable() > 1`.
void runOnEveryThread(void (*Work)(void *Context), void *Context);

/// The number of this thread within `runOnEveryThread`.
int threadNumber();
/// How many threads there are within `runOnEveryThread`.
int teamSize();

/// What the runtime needs of OpenMP.
struct ThreadLibrary {
  void (*Parallel)(void (*)(void *), void *, unsigned Threads, unsigned Flags);
  int (*MaxThreads)();
  int (*TeamSize)();
  int (*ThreadNumber)();
  int (*InParallel)();
};

/// In a process with no other caller, uses \p Other from now on, or with null
/// no threads.
void replaceOpenMP(const ThreadLibrary *Other);

} // namespace cuke::runtime

#endif
