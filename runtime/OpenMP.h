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

} // namespace cuke::runtime

#endif
