/// The C interface: decides who runs a region, and what a fault leads to.
#include "runtime/OpenMP.h"
#include "runtime/SavedErrno.h"
#include "runtime/Settings.h"
#include "runtime/device/CostModel.h"
#include "runtime/device/DriverLibrary.h"
#include "runtime/device/Session.h"
#include <cfenv>
#include <cuke/device.h>
#include <cuke/threads/features.h>
#include <utility>

namespace cuke::runtime::device {
namespace {

constinit thread_local void *ThreadsStream = nullptr;
constinit StartupAccount Startup;
/// Set by a fault that would only happen again.
constinit std::atomic<bool> GpuIsUnusable = false;

/// A GPU rounds to nearest, keeps denormals and never traps.
bool floatingPointIsDefault() {
#if defined(__x86_64__)
  constexpr unsigned StickyFlags = 0x3f, AllMasked = 0x1f80;
  return (__builtin_ia32_stmxcsr() & ~StickyFlags) == AllMasked;
#elif defined(__aarch64__)
  unsigned long Control;
  __asm__ volatile("mrs %0, fpcr" : "=r"(Control));
  return Control == 0;
#else
  return std::fegetround() == FE_TONEAREST;
#endif
}

bool gpuWouldWin(const cuke_rt_module &Module,
                 const cuke_rt_estimate &Estimate) {
  if (isTooSmallForGpu(Estimate) || !platform().hasCodeIn(Module) ||
      GpuIsUnusable.load(std::memory_order_relaxed))
    return false;
  const SavedErrno Errno;
  const double Gain = secondsGainedOnGpu(Estimate, threadsAvailable());
  return Gain > 0 && (platform().hasStarted() || Startup.paysForStart(Gain));
}

template <typename Step> std::optional<Fault> attempt(Step Run) noexcept {
  const SavedErrno Errno;
  try {
    Run();
    return std::nullopt;
  } catch (const Fault &Cause) {
    return Cause;
  } catch (const std::bad_alloc &) {
    return Fault{cuda::Result::OutOfMemory, "allocate host memory"};
  }
}

cuke_rt_outcome outcomeOf(cuke_rt_call &Call, Fault Cause,
                          bool UsesDeviceMemory) {
  // The driver shuts down before the last of the exit handlers have run.
  const bool MayUseCpu = deviceSettings().Use != DeviceUse::Always ||
                         Cause.Code == cuda::Result::Deinitialized;
  if (UsesDeviceMemory || !MayUseCpu)
    return fail(Call, Cause);
  // Memory may come free, and another file may have code for this GPU.
  if (Cause.Code != cuda::Result::OutOfMemory &&
      Cause.Code != cuda::Result::NoBinaryForGpu)
    GpuIsUnusable.store(true, std::memory_order_relaxed);
  return cuke_rt_use_cpu;
}

} // namespace
} // namespace cuke::runtime::device

// NOLINTNEXTLINE(readability-identifier-naming)
struct cuke_rt_session {
  /// Does nothing after the first fault. Returns whether there has been none.
  template <typename Step> bool run(Step Next) noexcept {
    if (!Failure)
      Failure = cuke::runtime::device::attempt(Next);
    return !Failure;
  }

  cuke_rt_call &Call;
  cuke::runtime::device::Session Region;
  std::optional<cuke::runtime::device::Fault> Failure;
};

namespace cuke::runtime::device {
namespace {

[[gnu::noinline]] cuke_rt_session *
openSession(cuke_rt_call &Call, const void *Resident,
            std::span<cuke_rt_window> AllWindows, bool UsesKernels,
            cuke_rt_outcome &Outcome) {
  cuke_rt_session *Opened = nullptr;
  const std::optional<Fault> Failure = attempt([&] {
    if (!Resident && !platform().hasCodeIn(*Call.module))
      throw missingTarget();
    const Session::Options Given = {
        Resident ? allocationAt(addressOf(Resident)) : std::nullopt,
        platform().adopt(ThreadsStream), UsesKernels,
        deviceSettings().Use == DeviceUse::Always};
    Opened = new cuke_rt_session{Call, {Call, AllWindows, Given}, {}};
  });
  Outcome = Failure ? outcomeOf(Call, *Failure, Resident) : cuke_rt_done;
  return Opened;
}

} // namespace
} // namespace cuke::runtime::device

void *cuke_rt_exchange_stream(void *Stream) noexcept {
  return std::exchange(cuke::runtime::device::ThreadsStream, Stream);
}

const char *cuke_rt_describe_device(unsigned *Architecture) noexcept {
  using namespace cuke::runtime;
  using namespace cuke::runtime::device;
  if (deviceSettings().Use == DeviceUse::Never || isForkedChild() ||
      attempt(
          [&] { *Architecture = GpuScope(std::nullopt)->Facts.Architecture; }))
    return "cpu";
  return platform().name();
}

bool cuke_rt_devices_possible() noexcept {
  using namespace cuke::runtime;
  // Even CUKE_DEVICE=cpu must stage the device memory that it is given.
  static const bool Possible =
      deviceSettings().Use == DeviceUse::Always || device::driverExists();
  return Possible;
}

bool cuke_rt_module_may_run(const cuke_rt_module *Module) noexcept {
  using namespace cuke::runtime::device;
  return cuke_rt_devices_possible() ||
         (usesOpenCl() && platform().hasCodeIn(*Module) &&
          !GpuIsUnusable.load(std::memory_order_relaxed));
}

bool cuke_rt_is_device_memory(const void *Pointer) noexcept {
  using namespace cuke::runtime::device;
  const Address At = addressOf(Pointer);
  return At && driverMayKnow(At) && allocationAt(At);
}

cuke_rt_session *cuke_rt_open(cuke_rt_call *Call, const void *Resident,
                              const cuke_rt_estimate *Estimate,
                              cuke_rt_window *AllWindows, unsigned WindowCount,
                              cuke_rt_outcome *Outcome) noexcept {
  using namespace cuke::runtime;
  using namespace cuke::runtime::device;
  const DeviceUse Use = deviceSettings().Use;
  const bool UsesKernels = Use != DeviceUse::Never && floatingPointIsDefault();
  *Outcome = cuke_rt_use_cpu;
  if (isForkedChild()) {
    if (Resident)
      *Outcome = fail(*Call, {cuda::Result::NotInitialized,
                              "use device memory in a forked child"});
    return nullptr;
  }
  if (!Resident && (!UsesKernels || (Use == DeviceUse::WhereFaster &&
                                     !gpuWouldWin(*Call->module, *Estimate))))
    return nullptr;
  return openSession(*Call, Resident, {AllWindows, WindowCount}, UsesKernels,
                     *Outcome);
}

cuke_rt_outcome cuke_rt_close(cuke_rt_session *Open, bool Completed) noexcept {
  using namespace cuke::runtime;
  using namespace cuke::runtime::device;
  const SavedErrno Errno;
  const std::unique_ptr<cuke_rt_session> Closing(Open);
  if (Completed && Open->run([&] { Open->Region.commit(); }))
    return cuke_rt_done;
  Open->Region.abandon();
  const bool UsesDeviceMemory = Open->Region.usesDeviceMemory();
  if (Open->Failure)
    return outcomeOf(Open->Call, *Open->Failure, UsesDeviceMemory);
  if (!UsesDeviceMemory)
    return cuke_rt_use_cpu;
  return fail(Open->Call,
              {cuda::Result::NotSupported, "run as written on device memory"});
}

char *cuke_rt_open_window(cuke_rt_session *Open, cuke_rt_window *Window,
                          char *Bytes, unsigned Size, bool Writes) noexcept {
  const auto Low = cuke::runtime::device::addressOf(Bytes);
  char *Found = nullptr;
  Open->run([&] {
    Found = Open->Region.openWindow(*Window, {Low, Low + Size}, Writes);
  });
  return Found;
}

char *cuke_rt_temporary(cuke_rt_session *Open, unsigned Which,
                        long long Size) noexcept {
  char *Memory = nullptr;
  Open->run([&] { Memory = Open->Region.temporary(Which, Size); });
  return Memory;
}

char *cuke_rt_new_tensor(cuke_rt_session *Open, long long Size) noexcept {
  char *Elements = nullptr;
  Open->run([&] { Elements = Open->Region.makeTensor(Size); });
  return Elements;
}

bool cuke_rt_use_tensor(cuke_rt_session *Open, char *Elements,
                        cuke_rt_tensor_use How) noexcept {
  return Open->run([&] { Open->Region.useTensor(Elements, How); });
}

bool cuke_rt_tensor_is_on_device(const char *Elements) noexcept {
  using cuke::runtime::TensorBlock;
  return Elements && TensorBlock::of(Elements)->state() & TensorBlock::copied;
}

void cuke_rt_begin_nest(cuke_rt_session *Open) noexcept {
  Open->Region.beginNest();
}

void cuke_rt_need(cuke_rt_session *Open, char *Base, unsigned How,
                  long long Offset, long long Size, unsigned Rank,
                  const long long *Dimensions) noexcept {
  using namespace cuke::runtime::device;
  Open->run([&] {
    Open->Region.need(
        addressOf(Base), How,
        Box::of(addressOf(Base), Offset, Size, {Dimensions, 2 * Rank}));
  });
}

void cuke_rt_need_inspected(cuke_rt_session *Open, char *Base, unsigned How,
                            bool Bounded, long long Low,
                            long long High) noexcept {
  using namespace cuke::runtime::device;
  const Address Start = addressOf(Base);
  const Range Bounds = {Start + Low, Start + High};
  // Bounds that wrap round tell nothing.
  const bool Tell = Bounded && !Bounds.empty();
  Open->run([&] {
    Open->Region.needInspected({Start, How, Tell ? Bounds : Everything});
  });
}

cuke_rt_step cuke_rt_launch(cuke_rt_session *Open, const cuke_rt_kernel *Kernel,
                            long long X, long long Y, long long Z,
                            const unsigned long long *Arguments,
                            void *Result) noexcept {
  cuke_rt_step Next = cuke_rt_stop;
  Open->run([&] {
    Next = Open->Region.launch(*Kernel, {X, Y, Z}, Arguments, Result)
               ? cuke_rt_go_on
               : cuke_rt_run_on_host;
  });
  return Next;
}
