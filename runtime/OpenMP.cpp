/// Finds the program's own OpenMP library, so that there is one pool of
/// threads, or else loads GCC's. LLVM's serves GCC's interface too.
///
/// Linking libgomp would harm a program that uses libomp: under OMP_PROC_BIND
/// it pins the main thread as it loads, and libomp then sees one processor.
#include "runtime/OpenMP.h"

#include "runtime/Ranks.h"
#include "runtime/SavedErrno.h"
#include "runtime/Symbols.h"
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>
#include <strings.h>

namespace cuke::runtime {
namespace {

constinit ThreadLibrary OpenMP{};
constinit bool Usable = false, Fixed = false;
constinit int Limit = INT_MAX;

/// Fails unless \p Handle has all that is needed.
bool bindOpenMP(void *Handle) {
  return bindSymbol(Handle, "GOMP_parallel", OpenMP.Parallel) &&
         bindSymbol(Handle, "omp_get_max_threads", OpenMP.MaxThreads) &&
         bindSymbol(Handle, "omp_get_num_threads", OpenMP.TeamSize) &&
         bindSymbol(Handle, "omp_get_thread_num", OpenMP.ThreadNumber) &&
         bindSymbol(Handle, "omp_in_parallel", OpenMP.InParallel);
}

/// Runs before the constructors of whatever links this library.
[[gnu::constructor]] void findOpenMP() {
  const SavedErrno Errno;
  Usable = bindOpenMP(RTLD_DEFAULT);
  if (!Usable)
    if (void *Gomp = dlopen("libgomp.so.1", RTLD_LAZY))
      Usable = bindOpenMP(Gomp);
  dlerror(); // The failures above are not the program's.
  const char *Dynamic = std::getenv("OMP_DYNAMIC");
  Fixed = Dynamic && strcasecmp(Dynamic, "false") == 0;
  Limit = threadLimitOfRank();
  // A child has none of the threads that OpenMP believes it has.
  pthread_atfork(nullptr, nullptr, [] { Usable = false; });
}

} // namespace

int threadsAvailable() {
  const SavedErrno Errno; // OpenMP may set itself up here.
  return Usable && !OpenMP.InParallel() ? std::min(OpenMP.MaxThreads(), Limit)
                                        : 1;
}

bool threadCountIsFixed() { return Fixed; }

void runOnEveryThread(void (*Work)(void *), void *Context) {
  OpenMP.Parallel(Work, Context, Limit == INT_MAX ? 0 : threadsAvailable(), 0);
}

int threadNumber() { return OpenMP.ThreadNumber(); }

int teamSize() { return OpenMP.TeamSize(); }

void replaceOpenMP(const ThreadLibrary *Other) {
  Usable = Other != nullptr;
  Fixed = true;
  if (Other)
    OpenMP = *Other;
}

} // namespace cuke::runtime
