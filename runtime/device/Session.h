#ifndef CUKE_RUNTIME_DEVICE_SESSION_H
#define CUKE_RUNTIME_DEVICE_SESSION_H

#include "runtime/device/Inspector.h"
#include "runtime/device/SessionTensors.h"
#include "runtime/device/Windows.h"

namespace cuke::runtime::device {

/// One run of a region. Its functions mirror those of cuke/device_abi.h, and
/// throw a Fault or std::bad_alloc, after which only `abandon` may be called.
class Session {
public:
  struct Options {
    std::optional<Allocation> Resident;
    Stream UsersStream;
    /// If not, the session only stages device memory for the host's loops.
    bool UsesKernels;
    bool DeviceIsRequired;
  };

  Session(cuke_rt_call &Call, std::span<cuke_rt_window> AllWindows,
          const Options &Given);

  char *openWindow(cuke_rt_window &Window, Range Access, bool Writes) {
    return HostAccess.open(Window, Access, Writes);
  }

  char *temporary(unsigned Which, Address Size);
  char *makeTensor(Address Size);
  void useTensor(char *Elements, cuke_rt_tensor_use How);
  void beginNest();
  void need(Address Base, unsigned How, const std::optional<Box> &Reach);
  void needInspected(const Question &Asked) { Questions.push_back(Asked); }
  /// Returns whether the nest goes on, rather than runs on the host.
  bool launch(const cuke_rt_kernel &Kernel, Dim3 Iterations,
              const unsigned long long *Arguments, void *Result);

  void commit();
  void abandon() noexcept;

  /// Whether the CPU alone could not run the region.
  bool usesDeviceMemory() const {
    return OnDevice.any() || Tensors.lostElements();
  }

private:
  struct Temporary {
    unsigned Which;
    Address Size;
    std::unique_ptr<char, void (*)(char *)> Bytes;
  };

  void settleHost();
  Function functionFor(const cuke_rt_kernel &Kernel);
  bool launchNest(const Launch &What, void *Result);

  cuke_rt_call &Call;
  const Options Given;
  std::vector<Temporary> Temporaries;
  GpuScope On;
  QueueLoan Work;
  Residents OnDevice;
  Coherence Memory;
  SessionTensors Tensors;
  Windows HostAccess;
  Launcher Kernels;
  Inspector Indices;
  bool HasRunNest = false;

  // Of the nest that has begun.
  std::vector<Need> Needs;
  std::vector<Question> Questions;
  bool IsForHost = false;
};

} // namespace cuke::runtime::device

#endif
