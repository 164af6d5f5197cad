#include "runtime/device/DriverLibrary.h"

#include "runtime/SavedErrno.h"
#include "runtime/Settings.h"
#include "runtime/rehearsal/ScratchHeap.h"
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace cuke::runtime::device {
namespace {

constexpr const char *CudaName = "libcuda.so.1", *SimName = "libcuke_sim.so";

// Set as this library loads.
constinit bool CudaExists = false, Forked = false;
constinit char OwnFolder[PATH_MAX] = "";
constinit Address ProgramStart = MaxAddress;
/// Whatever is loaded later comes after this in the loader's list.
constinit const link_map *LastAtStart = nullptr;

/// How many libraries had ever been loaded when the driver was last not found.
constinit std::atomic<unsigned long long> LoadsSearched = 0;
constinit std::atomic<bool> DriverSeen = false;

/// The loader searches as usual, and has no complaint if it finds the file.
bool canBeOpened(const char *Name) {
  dlerror();
  return dlopen(Name, RTLD_LAZY | RTLD_NOLOAD) || !dlerror();
}

const link_map *holdLastLibrary() {
  const char *Name = nullptr;
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Last) {
        *static_cast<const char **>(Last) = Library->dlpi_name;
        return 0;
      },
      static_cast<void *>(&Name));
  link_map *Map = nullptr;
  if (void *Held = dlopen(Name, RTLD_LAZY | RTLD_NOLOAD))
    dlinfo(Held, RTLD_DI_LINKMAP, static_cast<void *>(&Map));
  return Map;
}

/// Here and not in the first call, since the loader takes from the heap and the
/// program may yet change its directory.
[[gnu::constructor]] void surveyLibraries() {
  const SavedErrno Errno;
  CudaExists = canBeOpened(CudaName);
  if (Dl_info Own; dladdr(&Forked, &Own) && realpath(Own.dli_fname, OwnFolder))
    *std::strrchr(OwnFolder, '/') = '\0';
  LastAtStart = holdLastLibrary();
  // Unless libraries lie between the two, as when the loader is run by name.
  if (addressOf(sbrk(0)) < addressOf(&Forked))
    ProgramStart = getauxval(AT_PHDR);
  dlerror(); // The failures above are not the program's.
  pthread_atfork(nullptr, nullptr, [] { Forked = true; });
}

/// Whether a search has failed, and no library has come since the start.
bool driverIsStillAbsent() {
  return LoadsSearched.load(std::memory_order_relaxed) && LastAtStart &&
         !__atomic_load_n(&LastAtStart->l_next, __ATOMIC_RELAXED);
}

bool searchForDriver() {
  struct Search {
    const char *Name;
    unsigned long long Loads = 0;
    bool Found = false;
  } State = {deviceSettings().Simulated ? SimName : "libcuda.so"};
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Shared) -> int {
        Search &State = *static_cast<Search *>(Shared);
        State.Loads = Library->dlpi_adds;
        if (State.Loads == LoadsSearched.load(std::memory_order_relaxed))
          return true;
        State.Found = std::strstr(Library->dlpi_name, State.Name) != nullptr;
        return State.Found;
      },
      &State);
  if (State.Found)
    DriverSeen.store(true, std::memory_order_relaxed);
  else if (LoadsSearched.load(std::memory_order_relaxed) != State.Loads)
    LoadsSearched.store(State.Loads, std::memory_order_relaxed);
  return State.Found;
}

} // namespace

bool driverExists() {
  return CudaExists || deviceSettings().Simulated || driverIsInProcess();
}

bool usesOpenCl() {
  static const bool Chosen =
      deviceSettings().OpenCl ||
      (deviceSettings().Use == DeviceUse::WhereFaster && !driverExists());
  return Chosen;
}

bool driverIsInProcess() {
  return DriverSeen.load(std::memory_order_relaxed) ||
         (!driverIsStillAbsent() && !Forked && searchForDriver());
}

void *openDriver() {
  void *Handle = nullptr;
  if (!deviceSettings().Simulated) {
    Handle = dlopen(CudaName, RTLD_NOW);
  } else if (Handle = dlopen(SimName, RTLD_NOW | RTLD_NOLOAD); !Handle) {
    char Path[PATH_MAX + NAME_MAX];
    std::snprintf(Path, sizeof Path, "%s/%s", OwnFolder, SimName);
    Handle = dlopen(Path, RTLD_NOW);
  }
  if (Handle)
    DriverSeen.store(true, std::memory_order_relaxed);
  return Handle;
}

bool driverMayKnow(Address At) {
  if (driverIsStillAbsent() || (ProgramStart <= At && At < addressOf(sbrk(0))))
    return false;
  return driverIsInProcess();
}

bool isForkedChild() { return Forked || RehearsalHeap; }

} // namespace cuke::runtime::device
