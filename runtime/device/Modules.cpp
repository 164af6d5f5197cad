#include "runtime/device/Modules.h"

#include "runtime/Settings.h"
#include <atomic>
#include <map>
#include <string>

namespace cuke::runtime::device {
namespace {

struct LoadedModule {
  cuda::Module Handle = nullptr;
  /// Kept, since compiling PTX can take seconds to fail.
  cuda::Result Failure = cuda::Result::Success;
  std::map<std::string, cuda::Function, std::less<>> Functions;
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

cuda::Result loadBestImage(cuda::Module &Handle, const cuke_rt_module &Module,
                           unsigned Architecture) {
  if (deviceSettings().Simulated)
    return driver().ModuleLoadData(&Handle, Module.sim_kernels);
  cuda::Result Code = cuda::Result::NoBinaryForGpu;
  for (const bool IsPtx : {false, true})
    if (const auto *Image = bestImage(Module.images, Architecture, IsPtx);
        Image && Code != cuda::Result::Success)
      Code = driver().ModuleLoadData(&Handle, Image->bytes);
  return Code;
}

} // namespace

bool hasTarget(const cuke_rt_module &Module) {
  return deviceSettings().Simulated ? Module.sim_kernels != nullptr
                                    : Module.images != nullptr;
}

const cuke_rt_image *bestImage(const cuke_rt_image *Images,
                               unsigned Architecture, bool IsPtx) {
  const cuke_rt_image *Best = nullptr;
  for (const cuke_rt_image *Each = Images; Each->bytes; ++Each)
    if (Each->is_ptx == IsPtx && Each->architecture <= Architecture &&
        (IsPtx || Each->architecture / 10 == Architecture / 10) &&
        (!Best || Each->architecture > Best->architecture))
      Best = Each;
  return Best;
}

cuda::Function findFunction(cuke_rt_module &Module, const Gpu &On,
                            const char *Name) {
  if (!hasTarget(Module))
    throw missingTarget();
  ModuleCache &Cache = cacheOf(Module);
  const std::lock_guard Guard(Cache.Lock);
  LoadedModule &Loaded = Cache.OnGpu[&On];
  if (!Loaded.Handle && (Loaded.Failure == cuda::Result::Success ||
                         Loaded.Failure == cuda::Result::OutOfMemory))
    Loaded.Failure = loadBestImage(Loaded.Handle, Module, On.Architecture);
  check(Loaded.Failure, "load its code on the device");

  const auto Known = Loaded.Functions.find(std::string_view(Name));
  if (Known != Loaded.Functions.end())
    return Known->second;
  cuda::Function Found = nullptr;
  check(driver().ModuleGetFunction(&Found, Loaded.Handle, Name),
        "load its code on the device");
  return Loaded.Functions[Name] = Found;
}

} // namespace cuke::runtime::device
