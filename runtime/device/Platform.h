#ifndef CUKE_RUNTIME_DEVICE_PLATFORM_H
#define CUKE_RUNTIME_DEVICE_PLATFORM_H

#include "runtime/device/Driver.h"
#include "runtime/device/Geometry.h"
#include <span>
#include <string>

namespace cuke::runtime::device {

/// Handles that only their platform can read.
using Context = void *;
using Stream = void *;
using Event = void *;
using Program = void *;
using Function = void *;

struct DeviceFacts {
  /// As `Allocation` numbers devices.
  int Ordinal = 0;
  /// 90 for sm_90, and 0 outside CUDA.
  unsigned Architecture = 0;
  Hardware Size{};
  /// Tells it from other kinds of device.
  std::string Model;
};

/// A thread's stay in a context.
struct Visit {
  Context Chosen = nullptr, Callers = nullptr;
  /// No other context has had it.
  unsigned long long Id = 0;
};

/// A kernel, and all that it is launched with.
struct Dispatch {
  const cuke_rt_kernel &Kernel;
  Function Code;
  Geometry Shape;
  /// Arrays come first, as device addresses that may lie outside their memory.
  std::span<unsigned long long> Arguments;
  /// For each array, an address within its memory, or 0 if it has none.
  std::span<const Address> Within;
  Address Scratch;
};

/// All that the runtime needs of a kind of device. What is copied and when, and
/// what a fault leads to, are the same for all. Functions may throw a Fault,
/// and those after `enter` work in the context that it made current.
class Platform {
public:
  /// As in CUKE_DEVICE.
  virtual const char *name() const = 0;
  virtual bool hasCodeIn(const cuke_rt_module &Module) const = 0;
  /// Whether the time that a start takes has been paid already.
  virtual bool hasStarted() const = 0;
  /// The platform's own name and number for \p Code.
  virtual std::pair<const char *, int> describe(cuda::Result Code) const = 0;

  virtual Visit enter(const std::optional<Allocation> &Resident) = 0;
  virtual void leave(const Visit &Stay) noexcept = 0;
  virtual DeviceFacts facts() = 0;

  /// Whether its memory is the host's, so that a copy gains nothing by staging
  /// and fails only if earlier work has.
  virtual bool usesHostMemory() const = 0;
  /// Aligned to 256, or 0 if memory is short.
  virtual Address allocate(Address Size) = 0;
  virtual void free(Address Memory) noexcept = 0;
  /// Host memory for copies, which is never freed.
  virtual char *allocateStaging(Address Size, Stream For) = 0;

  /// \p Users is what the program gave cuke::set_stream. Null if that is not
  /// one of this platform's.
  virtual Stream adopt(void *Users) const = 0;
  virtual Stream createStream() = 0;
  virtual void upload(Address To, const char *From, Address Size,
                      Stream On) = 0;
  virtual void download(char *To, Address From, Address Size, Stream On) = 0;
  virtual void copy(Address To, Address From, Address Size, Stream On) = 0;
  virtual void zero(Address To, Address Size, Stream On) = 0;
  /// \p Mark is null, or is from an earlier call and done with.
  virtual void record(Event &Mark, Stream On) = 0;
  virtual void waitFor(Event Mark) = 0;
  virtual void finish(Stream Awaited) = 0;

  virtual Program load(const cuke_rt_module &Module,
                       const DeviceFacts &For) = 0;
  /// Null if the host is to run that nest.
  virtual Function find(Program In, const cuke_rt_kernel &Kernel) = 0;
  /// The most threads that a block of \p Code can have.
  virtual unsigned blockLimit(Function Code) const = 0;
  virtual void launch(const Dispatch &What, Stream On) = 0;

protected:
  ~Platform() = default;
};

/// The one that the settings choose, for the life of the process.
Platform &platform();

Platform &cudaPlatform();
Platform &openClPlatform();

} // namespace cuke::runtime::device

#endif
