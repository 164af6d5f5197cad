/// CUDA's driver, or sim in its place.
#include "runtime/Ranks.h"
#include "runtime/Settings.h"
#include "runtime/device/Platform.h"
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace cuke::runtime::device {
namespace {

constinit std::atomic<bool> CukeHasStartedCuda = false;

bool isAlive(cuda::Context Handle) {
  unsigned long long Id = 0;
  return Handle && driver().CtxGetId(Handle, &Id) == cuda::Result::Success;
}

cuda::Context primaryContextOf(cuda::Device Device) {
  struct Retained {
    std::mutex Lock;
    std::map<cuda::Device, cuda::Context> ByDevice;
  };
  static auto &Primaries = *new Retained; // Kernels may run during exit.
  const std::lock_guard Guard(Primaries.Lock);
  cuda::Context &Primary = Primaries.ByDevice[Device];
  if (!isAlive(Primary))
    check(driver().DevicePrimaryCtxRetain(&Primary, Device),
          "start the device");
  return Primary;
}

cuda::Device currentDevice() {
  cuda::Device Device = 0;
  check(driver().CtxGetDevice(&Device), "find the current device");
  return Device;
}

/// The first, but the ranks of an MPI job take their host's devices in turn.
int ordinalOfRank() {
  static const int Ordinal = [] {
    const LocalRank Own = LocalRank::ofThisProcess();
    int Devices = 1;
    for (cuda::Device Found = 0; Devices <= Own.Index; ++Devices)
      if (driver().DeviceGet(&Found, Devices) != cuda::Result::Success)
        break;
    return Own.choiceAmong(Devices);
  }();
  return Ordinal;
}

/// The one that owns \p Resident, or the caller's, or else the primary context
/// of this process's device.
cuda::Context chooseContext(cuda::Context Callers,
                            const std::optional<Allocation> &Resident) {
  const bool HasOwn = isAlive(Callers);
  if (HasOwn && (!Resident || Resident->IsManaged))
    return Callers;
  if (Resident && Resident->Owner)
    return static_cast<cuda::Context>(Resident->Owner);
  cuda::Device Device = 0;
  check(driver().DeviceGet(&Device, Resident ? std::max(Resident->Ordinal, 0)
                                             : ordinalOfRank()),
        "find a device");
  return HasOwn && currentDevice() == Device ? Callers
                                             : primaryContextOf(Device);
}

bool isForCuda(const cuke_rt_image &Image) {
  return Image.architecture != cuke_rt_opencl_source;
}

/// The newest cubin, or PTX, that \p Architecture can run. Null if none.
const cuke_rt_image *bestImage(const cuke_rt_image *Images,
                               unsigned Architecture, bool IsPtx) {
  const cuke_rt_image *Best = nullptr;
  for (const cuke_rt_image *Each = Images; Each->bytes; ++Each)
    if (isForCuda(*Each) && Each->is_ptx == IsPtx &&
        Each->architecture <= Architecture &&
        (IsPtx || Each->architecture / 10 == Architecture / 10) &&
        (!Best || Each->architecture > Best->architecture))
      Best = Each;
  return Best;
}

Fault noImageFor(const cuke_rt_image *Images, unsigned Architecture) {
  std::set<unsigned> Built;
  for (const cuke_rt_image *Each = Images; Each->bytes; ++Each)
    if (isForCuda(*Each))
      Built.insert(Each->architecture);
  std::string List;
  for (const unsigned Each : Built)
    List += (List.empty() ? "sm_" : ", sm_") + std::to_string(Each);
  const std::string Own = "sm_" + std::to_string(Architecture);
  return {cuda::Result::NoBinaryForGpu,
          lasting("run on " + Own + ", as it was built for " + List + "; add " +
                  Own + " to the option 'cuda-arch'")};
}

const char *nameOfCudaError(cuda::Result Code) {
  // These arise without a driver, too.
  switch (Code) {
  case cuda::Result::CallRequiresNewerDriver:
    return "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER";
  case cuda::Result::NoBinaryForGpu:
    return "CUDA_ERROR_NO_BINARY_FOR_GPU";
  case cuda::Result::NotInitialized:
    return "CUDA_ERROR_NOT_INITIALIZED";
  case cuda::Result::OutOfMemory:
    return "CUDA_ERROR_OUT_OF_MEMORY";
  case cuda::Result::SharedObjectInitFailed:
    return "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED";
  default:
    break;
  }
  const char *Name = nullptr;
  if (const cuda::Api *Cuda = driverIfLoaded())
    Cuda->GetErrorName(Code, &Name);
  return Name ? Name : "CUDA_ERROR_UNKNOWN";
}

cuda::Stream asCuda(Stream Handle) { return static_cast<cuda::Stream>(Handle); }

class CudaPlatform final : public Platform {
  const char *name() const override {
    return deviceSettings().Simulated ? "sim" : "cuda";
  }

  bool hasCodeIn(const cuke_rt_module &Module) const override {
    if (deviceSettings().Simulated)
      return Module.sim_kernels;
    const cuke_rt_image *Each = Module.images;
    while (Each && Each->bytes && !isForCuda(*Each))
      ++Each;
    // A file with no kernels has an empty list.
    return Each && (Each->bytes || Each == Module.images);
  }

  bool hasStarted() const override {
    if (CukeHasStartedCuda.load(std::memory_order_relaxed))
      return true;
    const cuda::Api *Cuda = driverIfLoaded();
    cuda::Context Current = nullptr;
    return Cuda && Cuda->CtxGetCurrent(&Current) == cuda::Result::Success &&
           Current;
  }

  std::pair<const char *, int> describe(cuda::Result Code) const override {
    return {nameOfCudaError(Code), static_cast<int>(Code)};
  }

  Visit enter(const std::optional<Allocation> &Resident) override {
    const cuda::Api &Cuda = driver();
    if (!CukeHasStartedCuda.load(std::memory_order_acquire))
      check(Cuda.Init(0), "start CUDA");
    cuda::Context Callers = nullptr;
    check(Cuda.CtxGetCurrent(&Callers), "find the current context");
    const cuda::Context Chosen = chooseContext(Callers, Resident);
    // After cudaDeviceReset the handle is the same, but all in it has gone.
    unsigned long long Id = 0;
    check(Cuda.CtxGetId(Chosen, &Id), "identify the context");
    if (Chosen != Callers)
      check(Cuda.CtxSetCurrent(Chosen), "enter the context");
    CukeHasStartedCuda.store(true, std::memory_order_release);
    return {Chosen, Callers, Id};
  }

  void leave(const Visit &Stay) noexcept override {
    if (Stay.Chosen != Stay.Callers)
      driverIfLoaded()->CtxSetCurrent(static_cast<cuda::Context>(Stay.Callers));
  }

  DeviceFacts facts() override {
    const cuda::Device Device = currentDevice();
    auto Ask = [&](cuda::DeviceAttribute Which) {
      int Value = 0;
      check(driver().DeviceGetAttribute(&Value, Which, Device),
            "query the device");
      return static_cast<unsigned>(Value);
    };
    using enum cuda::DeviceAttribute;
    const unsigned Architecture =
        Ask(ComputeCapabilityMajor) * 10 + Ask(ComputeCapabilityMinor);
    const unsigned Multiprocessors = Ask(MultiprocessorCount);
    return {Device,
            Architecture,
            {Multiprocessors * 1LL * Ask(MaxThreadsPerMultiprocessor),
             deviceSettings().Simulated},
            "sm_" + std::to_string(Architecture) + " with " +
                std::to_string(Multiprocessors) + " multiprocessors"};
  }

  bool usesHostMemory() const override { return false; }

  Address allocate(Address Size) override {
    cuda::Pointer Memory = 0;
    const cuda::Result Code = driver().MemAlloc(&Memory, Size);
    if (Code == cuda::Result::OutOfMemory)
      return 0;
    check(Code, "allocate device memory");
    return Memory;
  }

  /// If this fails the context is lost, and the next call will say so.
  void free(Address Memory) noexcept override {
    driverIfLoaded()->MemFree(Memory);
  }

  char *allocateStaging(Address Size, Stream) override {
    void *Pinned = nullptr;
    check(driver().MemHostAlloc(&Pinned, Size, 0), "allocate pinned memory");
    return static_cast<char *>(Pinned);
  }

  Stream adopt(void *Users) const override { return Users; }

  Stream createStream() override {
    cuda::Stream Made = nullptr;
    check(driver().StreamCreate(&Made, cuda::StreamDefault), "create a stream");
    return Made;
  }

  void upload(Address To, const char *From, Address Size, Stream On) override {
    check(driver().MemcpyHtoDAsync(To, From, Size, asCuda(On)),
          "copy to the device");
  }

  void download(char *To, Address From, Address Size, Stream On) override {
    check(driver().MemcpyDtoHAsync(To, From, Size, asCuda(On)),
          "copy from the device");
  }

  void copy(Address To, Address From, Address Size, Stream On) override {
    check(driver().MemcpyDtoDAsync(To, From, Size, asCuda(On)),
          "copy on the device");
  }

  void zero(Address To, Address Size, Stream On) override {
    check(driver().MemsetD8Async(To, 0, Size, asCuda(On)),
          "clear device memory");
  }

  void record(Event &Mark, Stream On) override {
    auto Handle = static_cast<cuda::Event>(Mark);
    if (!Handle)
      check(driver().EventCreate(&Handle, cuda::EventDisableTiming),
            "create an event");
    Mark = Handle;
    check(driver().EventRecord(Handle, asCuda(On)), "record an event");
  }

  void waitFor(Event Mark) override {
    check(driver().EventSynchronize(static_cast<cuda::Event>(Mark)),
          "finish on the device");
  }

  void finish(Stream Awaited) override {
    check(driver().StreamSynchronize(asCuda(Awaited)), "finish on the device");
  }

  Program load(const cuke_rt_module &Module, const DeviceFacts &For) override {
    cuda::Module Handle = nullptr;
    cuda::Result Code = cuda::Result::NoBinaryForGpu;
    if (deviceSettings().Simulated)
      Code = driver().ModuleLoadData(&Handle, Module.sim_kernels);
    else
      for (const bool IsPtx : {false, true})
        if (const auto *Image =
                bestImage(Module.images, For.Architecture, IsPtx);
            Image && Code != cuda::Result::Success)
          Code = driver().ModuleLoadData(&Handle, Image->bytes);
    if (Code == cuda::Result::NoBinaryForGpu && !deviceSettings().Simulated)
      throw noImageFor(Module.images, For.Architecture);
    check(Code, "load its code on the device");
    return Handle;
  }

  Function find(Program In, const cuke_rt_kernel &Kernel) override {
    cuda::Function Found = nullptr;
    check(driver().ModuleGetFunction(&Found, static_cast<cuda::Module>(In),
                                     Kernel.name),
          "load its code on the device");
    return Found;
  }

  /// Launch bounds make each kernel fit the blocks that it asks for.
  unsigned blockLimit(Function) const override { return 1024; }

  void launch(const Dispatch &What, Stream On) override {
    Address Scratch = What.Scratch;
    std::vector<void *> Slots;
    Slots.reserve(What.Arguments.size() + 1);
    for (unsigned long long &Value : What.Arguments)
      Slots.push_back(&Value);
    Slots.push_back(&Scratch);
    const auto &[Grid, Block, SharedBytes] = What.Shape;
    check(driver().LaunchKernel(static_cast<cuda::Function>(What.Code), Grid.X,
                                Grid.Y, Grid.Z, Block.X, Block.Y, Block.Z,
                                SharedBytes, asCuda(On), Slots.data(), nullptr),
          "launch");
  }
};

} // namespace

Platform &cudaPlatform() {
  static constinit CudaPlatform Only;
  return Only;
}

} // namespace cuke::runtime::device
