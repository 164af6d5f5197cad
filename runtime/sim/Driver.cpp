/// The functions of CUDA's driver API that sim has: those that the runtime
/// calls, and enough for a program to keep its own arrays on the device.
#include "runtime/SavedErrno.h"
#include "runtime/sim/Launch.h"
#include "runtime/sim/Settings.h"
#include "runtime/sim/Streams.h"
#include <cstdio>
#include <cstring>
#include <list>
#include <mutex>

namespace cuke::runtime::sim {
namespace {

/// A small device, so that small tests meet every shape of launch.
constexpr int Multiprocessors = 2, ThreadsPerMultiprocessor = 1024;

struct SimulatedGpu {
  std::mutex Lock;
  Settings Given;
  bool IsInitialized = false;
  /// Zero while the primary context, which is the only one, is not active.
  unsigned long long ContextId = 0, ContextsMade = 0;
  Memory Allocated{Given.MemoryBytes};
  Streams Work{Allocated};
  std::list<Stream> StreamsMade;
  std::list<Event> EventsMade;
  std::minstd_rand Random{Given.Seed + 1};
  unsigned long long Launches = 0, BytesToDevice = 0, BytesToHost = 0;
};

/// Never destroyed, since exit handlers may launch kernels.
SimulatedGpu &gpu() {
  static SimulatedGpu &Only = *new SimulatedGpu;
  return Only;
}

[[gnu::destructor]] void printStatistics() {
  if (gpu().Given.PrintsStatistics)
    std::fprintf(
        stderr,
        "cuke: sim: launches=%llu to_device=%llu to_host=%llu peak=%llu\n",
        gpu().Launches, gpu().BytesToDevice, gpu().BytesToHost,
        gpu().Allocated.PeakBytes);
}

constinit thread_local cuda::Context CurrentContext = nullptr;

cuda::Context primaryContext() {
  return reinterpret_cast<cuda::Context>(&gpu());
}

enum class Needs { Nothing, Init, Context };

template <typename Body>
Result serve(const char *Function, Needs First, Body Run) noexcept {
  const SavedErrno Errno;
  const std::lock_guard Guard(gpu().Lock);
  try {
    gpu().Given.Fault.pass(Function);
    require(First == Needs::Nothing || gpu().IsInitialized,
            Result::NotInitialized);
    if (First == Needs::Context) {
      require(CurrentContext && gpu().ContextId, InvalidContext);
      require(gpu().Work.Failure == Result::Success, gpu().Work.Failure);
    }
    Run();
    return Result::Success;
  } catch (Result Code) {
    return Code;
  } catch (const std::bad_alloc &) {
    return Result::OutOfMemory;
  }
}

char *bytesAt(cuda::Pointer Address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<char *>(Address);
}

char *deviceBytes(cuda::Pointer Address, size_t Size) {
  require(gpu().Allocated.find(bytesAt(Address), Size));
  return bytesAt(Address);
}

cuda::Pointer allocate(size_t Size, Memory::Kind Is) {
  return reinterpret_cast<cuda::Pointer>(gpu().Allocated.allocate(Size, Is));
}

const Stream *streamOf(cuda::Stream Handle) {
  for (const Stream &Each : gpu().StreamsMade)
    if (static_cast<const void *>(&Each) == Handle)
      return &Each;
  require(!Handle, InvalidHandle);
  return nullptr;
}

void finish(cuda::Stream On) {
  gpu().Work.waitFor(gpu().Work.now(streamOf(On)));
}

void enqueueCopy(void *To, const void *From, size_t Size, cuda::Stream On) {
  gpu().Work.enqueue(streamOf(On), [=] { std::memmove(To, From, Size); });
}

// With memory that is not pinned, a copy has done with it when it returns.

void copyToDevice(cuda::Pointer To, const void *From, size_t Size,
                  cuda::Stream On) {
  enqueueCopy(deviceBytes(To, Size), From, Size, On);
  gpu().BytesToDevice += Size;
  if (!gpu().Allocated.find(From, Size))
    finish(On);
}

void copyToHost(void *To, cuda::Pointer From, size_t Size, cuda::Stream On) {
  enqueueCopy(To, deviceBytes(From, Size), Size, On);
  gpu().BytesToHost += Size;
  if (!gpu().Allocated.find(To, Size))
    finish(On);
}

int attributeOf(cuda::DeviceAttribute Which) {
  switch (Which) {
  case cuda::DeviceAttribute::MultiprocessorCount:
    return Multiprocessors;
  case cuda::DeviceAttribute::MaxThreadsPerMultiprocessor:
    return ThreadsPerMultiprocessor;
  case cuda::DeviceAttribute::ComputeCapabilityMajor:
    return 8;
  case cuda::DeviceAttribute::ComputeCapabilityMinor:
    return 0;
  }
  throw Result::InvalidValue;
}

void describe(const Memory::Allocation *Of, cuda::PointerAttribute Which,
              void *Into) {
  const auto Give = [&](auto Value) {
    *static_cast<decltype(Value) *>(Into) = Value;
  };
  switch (Which) {
  case cuda::PointerAttribute::Context:
    return Give(Of ? primaryContext() : nullptr);
  case cuda::PointerAttribute::MemoryType:
    return Give(!Of                        ? cuda::MemoryType{}
                : Of->Is == Memory::Pinned ? cuda::MemoryType::Host
                                           : cuda::MemoryType::Device);
  case cuda::PointerAttribute::IsManaged:
    return Give(unsigned{Of && Of->Is == Memory::Managed});
  case cuda::PointerAttribute::DeviceOrdinal:
    return Give(Of ? 0 : -2);
  case cuda::PointerAttribute::RangeStart:
    return Give(Of ? Of->Bytes.data() : nullptr);
  case cuda::PointerAttribute::RangeSize:
    return Give(Of ? Of->Bytes.size() : 0);
  }
  throw Result::InvalidValue;
}

} // namespace
} // namespace cuke::runtime::sim

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
namespace cuke::runtime::cuda {
using sim::deviceBytes, sim::gpu, sim::Needs, sim::require, sim::serve;
extern "C" {

#define CUKE_DRIVER_FUNCTION(Name, Symbol, Parameters) Result Symbol Parameters;
#include "runtime/device/DriverApi.def"

Result cuInit(unsigned Flags) {
  return serve(__func__, Needs::Nothing, [&] {
    require(Flags == 0);
    gpu().IsInitialized = true;
  });
}

Result cuGetErrorName(Result Error, const char **Name) {
  *Name = sim::nameOf(Error);
  return *Name ? Result::Success : Result::InvalidValue;
}

Result cuDeviceGet(Device *Found, int Ordinal) {
  return serve(__func__, Needs::Init, [&] {
    require(Ordinal == 0, sim::InvalidDevice);
    *Found = 0;
  });
}

Result cuDeviceGetAttribute(int *Value, DeviceAttribute Which, Device Of) {
  return serve(__func__, Needs::Init, [&] {
    require(Of == 0, sim::InvalidDevice);
    *Value = sim::attributeOf(Which);
  });
}

Result cuDevicePrimaryCtxRetain(Context *Primary, Device Of) {
  return serve(__func__, Needs::Init, [&] {
    require(Of == 0, sim::InvalidDevice);
    if (!gpu().ContextId)
      gpu().ContextId = ++gpu().ContextsMade;
    *Primary = sim::primaryContext();
  });
}

Result cuDevicePrimaryCtxReset_v2(Device Of) {
  return serve(__func__, Needs::Init, [&] {
    require(Of == 0, sim::InvalidDevice);
    gpu().Work.waitForAll();
    gpu().Work.Failure = Result::Success;
    gpu().Allocated.freeAll();
    gpu().ContextId = 0;
  });
}

Result cuCtxGetCurrent(Context *Current) {
  return serve(__func__, Needs::Init, [&] { *Current = sim::CurrentContext; });
}

Result cuCtxSetCurrent(Context Current) {
  return serve(__func__, Needs::Init, [&] {
    require(!Current || Current == sim::primaryContext(), sim::InvalidContext);
    sim::CurrentContext = Current;
  });
}

Result cuCtxGetDevice(Device *OfCurrent) {
  return serve(__func__, Needs::Context, [&] { *OfCurrent = 0; });
}

Result cuCtxGetId(Context Of, unsigned long long *Id) {
  return serve(__func__, Needs::Init, [&] {
    require((Of || sim::CurrentContext) && gpu().ContextId,
            sim::InvalidContext);
    *Id = gpu().ContextId;
  });
}

Result cuCtxSynchronize() {
  return serve(__func__, Needs::Context, [] { gpu().Work.waitForAll(); });
}

/// An image is a table of cuke_rt_sim_kernel.
Result cuModuleLoadData(Module *Loaded, const void *Image) {
  return serve(__func__, Needs::Context, [&] {
    require(Image);
    *Loaded = static_cast<Module>(const_cast<void *>(Image));
  });
}

Result cuModuleGetFunction(Function *Found, Module In, const char *Name) {
  return serve(__func__, Needs::Context, [&] {
    auto *Each = reinterpret_cast<cuke_rt_sim_kernel *>(In);
    while (Each->name && std::strcmp(Each->name, Name) != 0)
      ++Each;
    require(Each->name, sim::NotFound);
    *Found = reinterpret_cast<Function>(Each);
  });
}

Result cuMemAlloc_v2(Pointer *Memory, size_t Size) {
  return serve(__func__, Needs::Context,
               [&] { *Memory = sim::allocate(Size, sim::Memory::Device); });
}

Result cuMemAllocManaged(Pointer *Memory, size_t Size, unsigned /*Flags*/) {
  return serve(__func__, Needs::Context,
               [&] { *Memory = sim::allocate(Size, sim::Memory::Managed); });
}

Result cuMemHostAlloc(void **Memory, size_t Size, unsigned /*Flags*/) {
  return serve(__func__, Needs::Context, [&] {
    *Memory = gpu().Allocated.allocate(Size, sim::Memory::Pinned);
  });
}

Result cuMemFree_v2(Pointer Memory) {
  return serve(__func__, Needs::Context, [&] {
    gpu().Work.waitForAll();
    gpu().Allocated.free(sim::bytesAt(Memory));
  });
}

Result cuPointerGetAttributes(unsigned Count, PointerAttribute *Which,
                              void **Values, Pointer Of) {
  return serve(__func__, Needs::Init, [&] {
    for (unsigned Index = 0; Index < Count; ++Index)
      sim::describe(gpu().Allocated.find(sim::bytesAt(Of)), Which[Index],
                    Values[Index]);
  });
}

Result cuMemcpyHtoDAsync_v2(Pointer To, const void *From, size_t Size,
                            Stream On) {
  return serve(__func__, Needs::Context,
               [&] { sim::copyToDevice(To, From, Size, On); });
}

Result cuMemcpyDtoHAsync_v2(void *To, Pointer From, size_t Size, Stream On) {
  return serve(__func__, Needs::Context,
               [&] { sim::copyToHost(To, From, Size, On); });
}

Result cuMemcpyHtoD_v2(Pointer To, const void *From, size_t Size) {
  return serve(__func__, Needs::Context, [&] {
    sim::copyToDevice(To, From, Size, nullptr);
    sim::finish(nullptr);
  });
}

Result cuMemcpyDtoH_v2(void *To, Pointer From, size_t Size) {
  return serve(__func__, Needs::Context, [&] {
    sim::copyToHost(To, From, Size, nullptr);
    sim::finish(nullptr);
  });
}

Result cuMemcpyDtoDAsync_v2(Pointer To, Pointer From, size_t Size, Stream On) {
  return serve(__func__, Needs::Context, [&] {
    sim::enqueueCopy(deviceBytes(To, Size), deviceBytes(From, Size), Size, On);
  });
}

Result cuMemsetD8Async(Pointer To, unsigned char Value, size_t Size,
                       Stream On) {
  return serve(__func__, Needs::Context, [&] {
    gpu().Work.enqueue(sim::streamOf(On), [=, Bytes = deviceBytes(To, Size)] {
      std::memset(Bytes, Value, Size);
    });
  });
}

Result cuStreamCreate(Stream *Created, unsigned Flags) {
  return serve(__func__, Needs::Context, [&] {
    gpu().StreamsMade.push_back({Flags == StreamDefault});
    *Created = reinterpret_cast<Stream>(&gpu().StreamsMade.back());
  });
}

Result cuStreamQuery(Stream Asked) {
  return serve(__func__, Needs::Context, [&] {
    // A program that polls must see an end.
    const bool WasIdle = gpu().Work.isIdle(sim::streamOf(Asked));
    sim::finish(Asked);
    require(WasIdle, sim::NotReady);
  });
}

Result cuStreamSynchronize(Stream Awaited) {
  return serve(__func__, Needs::Context, [&] { sim::finish(Awaited); });
}

Result cuEventCreate(Event *Created, unsigned /*Flags*/) {
  return serve(__func__, Needs::Context, [&] {
    *Created = reinterpret_cast<Event>(&gpu().EventsMade.emplace_back());
  });
}

Result cuEventRecord(Event Recorded, Stream On) {
  return serve(__func__, Needs::Context, [&] {
    *reinterpret_cast<sim::Event *>(Recorded) =
        gpu().Work.now(sim::streamOf(On));
  });
}

Result cuEventSynchronize(Event Awaited) {
  return serve(__func__, Needs::Context, [&] {
    gpu().Work.waitFor(*reinterpret_cast<sim::Event *>(Awaited));
  });
}

Result cuLaunchKernel(Function Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned SharedBytes, Stream On,
                      void **Arguments, void **Extra) {
  return serve(__func__, Needs::Context, [&] {
    require(!Extra, Result::NotSupported);
    require(SharedBytes <= sim::MaxSharedBytes);
    sim::Launch Queued(*reinterpret_cast<cuke_rt_sim_kernel *>(Kernel),
                       {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ},
                       Arguments);
    gpu().Work.enqueue(sim::streamOf(On), [Queued]() mutable {
      Queued.run(gpu().Random);
      // After it has run, so that it has done all the harm it can.
      gpu().Given.Fault.pass("kernel");
    });
    ++gpu().Launches;
  });
}
}
} // namespace cuke::runtime::cuda
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
