#include "runtime/device/Modules.h"

#include <atomic>
#include <map>
#include <string>

namespace cuke::runtime::device {
namespace {

struct LoadedModule {
  Program Handle = nullptr;
  /// Kept, since compiling can take seconds to fail.
  std::optional<Fault> Failure;
  std::map<std::string, Function, std::less<>> Functions;
};

/// What cuke_rt_module::loaded points to.
struct ModuleCache {
  std::mutex Lock;
  std::map<const Gpu *, LoadedModule> OnGpu;
};

ModuleCache &cacheOf(cuke_rt_module &Module) {
  const std::atomic_ref<void *> Slot(Module.loaded);
  void *Known = Slot.load(std::memory_order_acquire);
  if (!Known) {
    auto New = std::make_unique<ModuleCache>();
    if (Slot.compare_exchange_strong(Known, New.get()))
      Known = New.release();
  }
  return *static_cast<ModuleCache *>(Known);
}

} // namespace

Function findFunction(cuke_rt_module &Module, const Gpu &On,
                      const cuke_rt_kernel &Kernel) {
  if (!platform().hasCodeIn(Module))
    throw missingTarget();
  ModuleCache &Cache = cacheOf(Module);
  const std::lock_guard Guard(Cache.Lock);
  LoadedModule &Loaded = Cache.OnGpu[&On];
  if (Loaded.Failure)
    throw Fault(*Loaded.Failure);
  try {
    if (!Loaded.Handle)
      Loaded.Handle = platform().load(Module, On.Facts);
  } catch (const Fault &Cause) {
    if (Cause.Code != cuda::Result::OutOfMemory)
      Loaded.Failure = Cause;
    throw;
  }

  const auto Known = Loaded.Functions.find(std::string_view(Kernel.name));
  if (Known != Loaded.Functions.end())
    return Known->second;
  const Function Found = platform().find(Loaded.Handle, Kernel);
  return Loaded.Functions[Kernel.name] = Found;
}

} // namespace cuke::runtime::device
