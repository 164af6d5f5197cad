/// One OpenCL device, with one context for the whole process.
#include "runtime/Environment.h"
#include "runtime/Settings.h"
#include "runtime/device/Platform.h"
#include "runtime/opencl/Buffers.h"
#include "runtime/opencl/Program.h"
#include <atomic>
#include <cstdlib>
#include <pthread.h>

namespace cuke::runtime::opencl {
namespace {

using device::Dispatch;
using device::Stream;

/// OpenCL does not tell. This is between AMD's and Intel's figures.
constexpr long long ThreadsPerCore = 1024;
/// The least block that the runtime ever chooses.
constexpr unsigned SmallestBlock = 32;

constinit std::atomic<bool> OpenClHasStarted = false, IsExiting = false;

/// PoCL 3.1 has a method of its own for groups of one or two threads, which
/// crashes on some loops with barriers. Only a user's choice leads to PoCL, and
/// this early no other thread reads the environment.
[[gnu::constructor]] void avoidPoclsReplication() {
  if (variable("CUKE_DEVICE") == "opencl" ||
      !variable("CUKE_OPENCL_DEVICE").empty())
    setenv("POCL_FULL_REPLICATION_THRESHOLD", "0", /*replace=*/0);
}

ContextId contextFor(const Device &On) {
  Status Code = 0;
  ContextId Made =
      api().CreateContext(nullptr, 1, &On.Id, nullptr, nullptr, &Code);
  check(Code, "start the device");
  return Made;
}

struct Started {
  Started() {
    OpenClHasStarted = true;
    // A driver's compiler does not outlive its exit handlers, which follow
    // this.
    std::atexit([] { IsExiting = true; });
  }

  const Device Chosen = chooseDevice(deviceSettings().Use == DeviceUse::Always);
  ContextId Context = contextFor(Chosen);
  Buffers Memory{Context};
};

/// A driver for a CPU keeps the locals of a whole group on one stack, and makes
/// its threads as it starts. Under `ulimit -s unlimited` they would get 2 MB.
class LargeStacks {
public:
  LargeStacks() {
    pthread_getattr_default_np(&Defaults);
    pthread_attr_getstacksize(&Defaults, &Usual);
    use(std::max<size_t>(Usual, 32 << 20));
  }
  LargeStacks(const LargeStacks &) = delete;
  LargeStacks &operator=(const LargeStacks &) = delete;
  ~LargeStacks() {
    use(Usual);
    pthread_attr_destroy(&Defaults);
  }

private:
  void use(size_t Size) {
    pthread_attr_setstacksize(&Defaults, Size);
    pthread_setattr_default_np(&Defaults);
  }

  pthread_attr_t Defaults;
  size_t Usual = 0;
};

Started &started() {
  static auto &Only = []() -> Started & {
    const LargeStacks ForDriver;
    return *new Started; // Tensors may come home during exit.
  }();
  return Only;
}

const char *sourceIn(const cuke_rt_module &Module) {
  for (const cuke_rt_image *Each = Module.images; Each && Each->bytes; ++Each)
    if (Each->architecture == cuke_rt_opencl_source)
      return Each->bytes;
  return nullptr;
}

QueueId asQueue(Stream Handle) { return static_cast<QueueId>(Handle); }

/// Sets the arguments of a kernel in their order.
struct ArgumentList {
  void add(size_t Size, const void *Value) {
    check(api().SetKernelArg(Of, Count++, Size, Value), "launch");
  }
  void add(BufferId Buffer) {
    add(sizeof(BufferId), static_cast<const void *>(&Buffer));
  }
  void add(unsigned long long Word) { add(sizeof Word, &Word); }

  KernelId Of;
  unsigned Count = 0;
};

void enqueue(KernelId Kernel, device::Dim3 Grid, device::Dim3 Block,
             Stream On) {
  const size_t Local[] = {size_t(Block.X), size_t(Block.Y), size_t(Block.Z)};
  const size_t Global[] = {Grid.X * Local[0], Grid.Y * Local[1],
                           Grid.Z * Local[2]};
  check(api().EnqueueNDRangeKernel(asQueue(On), Kernel, 3, nullptr, Global,
                                   Local, 0, nullptr, nullptr),
        "launch");
}

/// Other kernels may still fit, so this must not give up the device.
void requireRoom(const char *What, uint64_t Wanted, uint64_t Limit) {
  if (Wanted > Limit)
    throw device::Fault{cuda::Result::NoBinaryForGpu,
                        lasting("have " + std::to_string(Wanted) + " " + What +
                                " in a block, as " + started().Chosen.Name +
                                " allows it " + std::to_string(Limit))};
}

class OpenClPlatform final : public device::Platform {
  const char *name() const override { return "opencl"; }
  bool hasCodeIn(const cuke_rt_module &Module) const override {
    return sourceIn(Module);
  }
  bool hasStarted() const override { return OpenClHasStarted; }
  std::pair<const char *, int> describe(cuda::Result Code) const override {
    return opencl::describe(Code);
  }

  device::Visit enter(const std::optional<device::Allocation> &) override {
    return {started().Context};
  }
  void leave(const device::Visit &) noexcept override {}

  device::DeviceFacts facts() override {
    const Device &On = started().Chosen;
    return {.Size = {.ResidentThreads = On.Cores * ThreadsPerCore,
                     .IsSimulated = false,
                     .HasWarps = false,
                     .IsCpu = On.IsCpu},
            .Model = On.Name + " " + On.Version + (On.IsCpu ? ", a CPU" : "")};
  }

  bool usesHostMemory() const override { return started().Chosen.IsCpu; }

  Address allocate(Address Size) override {
    return started().Memory.allocate(Size);
  }
  void free(Address Memory) noexcept override { started().Memory.free(Memory); }

  /// Drivers pin the memory of a buffer that is mapped.
  char *allocateStaging(Address Size, Stream For) override {
    Status Code = 0;
    BufferId Pinned = api().CreateBuffer(
        started().Context, ReadWrite | InHostMemory, Size, nullptr, &Code);
    check(Code, "allocate pinned memory");
    void *Bytes =
        api().EnqueueMapBuffer(asQueue(For), Pinned, true, MapRead | MapWrite,
                               0, Size, 0, nullptr, nullptr, &Code);
    check(Code, "allocate pinned memory");
    return static_cast<char *>(Bytes);
  }

  Stream adopt(void *) const override { return nullptr; }

  Stream createStream() override {
    Status Code = 0;
    QueueId Made = api().CreateCommandQueue(started().Context,
                                            started().Chosen.Id, 0, &Code);
    check(Code, "create a queue");
    return Made;
  }

  void upload(Address To, const char *From, Address Size, Stream On) override {
    const auto [Buffer, Start] = started().Memory.find(To);
    check(api().EnqueueWriteBuffer(asQueue(On), Buffer, false, To - Start, Size,
                                   From, 0, nullptr, nullptr),
          "copy to the device");
  }

  void download(char *To, Address From, Address Size, Stream On) override {
    const auto [Buffer, Start] = started().Memory.find(From);
    check(api().EnqueueReadBuffer(asQueue(On), Buffer, false, From - Start,
                                  Size, To, 0, nullptr, nullptr),
          "copy from the device");
  }

  void copy(Address To, Address From, Address Size, Stream On) override {
    const Buffers::Place Source = started().Memory.find(From),
                         Target = started().Memory.find(To);
    check(api().EnqueueCopyBuffer(asQueue(On), Source.Buffer, Target.Buffer,
                                  From - Source.Start, To - Target.Start, Size,
                                  0, nullptr, nullptr),
          "copy on the device");
  }

  void zero(Address To, Address Size, Stream On) override {
    const auto [Buffer, Start] = started().Memory.find(To);
    static constexpr char Zero = 0;
    check(api().EnqueueFillBuffer(asQueue(On), Buffer, &Zero, 1, To - Start,
                                  Size, 0, nullptr, nullptr),
          "clear device memory");
  }

  void record(device::Event &Mark, Stream On) override {
    EventId Made = nullptr;
    check(api().EnqueueMarkerWithWaitList(asQueue(On), 0, nullptr, &Made),
          "record an event");
    if (Mark)
      api().ReleaseEvent(static_cast<EventId>(Mark));
    Mark = Made;
    check(api().Flush(asQueue(On)), "record an event");
  }

  void waitFor(device::Event Mark) override {
    auto *const Awaited = static_cast<EventId>(Mark);
    check(api().WaitForEvents(1, &Awaited), "finish on the device");
  }

  void finish(Stream Awaited) override {
    check(api().Finish(asQueue(Awaited)), "finish on the device");
  }

  device::Program load(const cuke_rt_module &Module,
                       const device::DeviceFacts &) override {
    refuseDuringExit();
    return buildProgram(started().Context, started().Chosen, sourceIn(Module));
  }

  device::Function find(device::Program In,
                        const cuke_rt_kernel &Kernel) override {
    refuseDuringExit();
    return findKernels(static_cast<ProgramId>(In), started().Chosen,
                       Kernel.name)
        .release();
  }

  unsigned blockLimit(device::Function Code) const override {
    return std::clamp<size_t>(static_cast<KernelSet *>(Code)->GroupLimit,
                              SmallestBlock, UINT32_MAX);
  }

  void launch(const Dispatch &What, Stream On) override {
    refuseDuringExit();
    KernelSet &Set = *static_cast<KernelSet *>(What.Code);
    const auto &[Grid, Block, SharedBytes] = What.Shape;
    requireRoom("threads", Block.volume(), Set.GroupLimit);
    requireRoom("bytes of local memory", Set.LocalBytes + SharedBytes,
                started().Chosen.LocalBytes);

    const std::lock_guard Guard(Set.Lock);
    ArgumentList Main{Set.InTeams && Block.X > 1 ? Set.InTeams : Set.Main};
    for (size_t Index = 0; Index < What.Arguments.size(); ++Index) {
      Buffers::Place Array;
      if (Index < What.Within.size()) {
        Array = started().Memory.find(What.Within[Index]);
        Main.add(Array.Buffer);
      }
      Main.add(What.Arguments[Index] - Array.Start);
    }
    BufferId Scratch = started().Memory.find(What.Scratch).Buffer;
    Main.add(Scratch);
    Main.add(What.Scratch);
    if (What.Kernel.shape == cuke_rt_as_given)
      Main.add(std::max(SharedBytes, 1U), nullptr); // OpenCL refuses 0.
    enqueue(Main.Of, Grid, Block, On);
    if (!Set.Finish)
      return;
    ArgumentList Finish{Set.Finish};
    Finish.add(Scratch);
    Finish.add(Grid.volume());
    enqueue(Finish.Of, {}, {Block.volume()}, On);
  }

  static void refuseDuringExit() {
    if (IsExiting)
      throw device::Fault{cuda::Result::Deinitialized, "launch during exit"};
  }
};

} // namespace
} // namespace cuke::runtime::opencl

cuke::runtime::device::Platform &cuke::runtime::device::openClPlatform() {
  static constinit opencl::OpenClPlatform Only;
  return Only;
}
