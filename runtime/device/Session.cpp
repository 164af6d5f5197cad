#include "runtime/device/Session.h"

#include "runtime/device/Modules.h"
#include <bit>
#include <cuke/abi.h>

namespace cuke::runtime::device {

Session::Session(cuke_rt_call &Call, std::span<cuke_rt_window> AllWindows,
                 const Options &Given)
    : Call(Call), Given(Given), On(Given.Resident),
      Work(*On, Given.UsersStream), OnDevice(Given.Resident),
      // Where the CPU may run the region, that beats copying at every nest.
      Memory(On->Memory, *Work, Given.DeviceIsRequired || Given.Resident),
      Tensors(On, Memory), HostAccess(AllWindows, Memory, OnDevice, *Work),
      Kernels(*On, *Work, Memory, OnDevice),
      Indices(Kernels, Memory, OnDevice, On->Memory, *Work) {}

char *Session::temporary(unsigned Which, Address Size) {
  // One that is outgrown stays, as the device may still be at work on its copy.
  Size = std::bit_ceil(Size);
  for (const Temporary &Each : Temporaries)
    if (Each.Which == Which && Each.Size == Size)
      return Each.Bytes.get();
  Temporaries.push_back({Which, Size, {cuke_rt_allocate(Size), cuke_rt_free}});
  char *const Made = Temporaries.back().Bytes.get();
  Memory.noteUnset({addressOf(Made), addressOf(Made) + Size});
  return Made;
}

void Session::settleHost() {
  if (const ByteSet Changed = HostAccess.settle(); !Changed.empty())
    Indices.forget([&](Range Input) { return Changed.overlaps(Input); });
}

char *Session::makeTensor(Address Size) {
  TensorBlock *Block = Tensors.reuse(Size);
  if (!Block) {
    settleHost(); // A draft of its page would be out of date.
    Block = &Tensors.make(Size);
  }
  return static_cast<char *>(Block->elements());
}

void Session::useTensor(char *Elements, cuke_rt_tensor_use How) {
  if (How == cuke_rt_tensors_unwind)
    return Tensors.unwind();
  if (!Elements)
    return;
  TensorBlock &Block = *TensorBlock::of(Elements);
  if (How == cuke_rt_tensor_handed_over)
    return Tensors.handOver(Block);
  // Open windows take the host's copy for the latest.
  if (Block.state() & TensorBlock::stale && !Tensors.knows(Block))
    settleHost();
  if (How == cuke_rt_tensor_freed)
    Tensors.free(Block);
  else
    Tensors.adopt(Block);
}

void Session::beginNest() {
  Needs.clear();
  Questions.clear();
  Indices.beginNest();
  IsForHost = false;
}

void Session::need(Address Base, unsigned How,
                   const std::optional<Box> &Reach) {
  if (!Reach)
    IsForHost = true;
  else if (!Reach->hull().empty())
    Needs.push_back({Base, How, *Reach, nullptr});
}

/// Null if the host is to run the nest, staging the device memory that it uses.
Function Session::functionFor(const cuke_rt_kernel &Kernel) {
  if (IsForHost || !Given.UsesKernels)
    return nullptr;
  try {
    return findFunction(*Call.module, *On, Kernel);
  } catch (const Fault &) {
    if (Given.DeviceIsRequired || !usesDeviceMemory())
      throw;
    return nullptr;
  }
}

bool Session::launch(const cuke_rt_kernel &Kernel, Dim3 Iterations,
                     const unsigned long long *Arguments, void *Result) {
  const Function Code = functionFor(Kernel);
  if (!Code)
    return false;
  settleHost();
  std::optional<Geometry> Chosen;
  if (Kernel.shape == cuke_rt_as_given) {
    const auto Next = [&] { return static_cast<unsigned>(*Arguments++); };
    Chosen = {Iterations, {Next(), Next(), Next()}, Next()};
  }
  const Launch What = {Kernel,
                       Code,
                       Iterations,
                       {Arguments, Arguments + Kernel.arguments},
                       Chosen};
  if (!Kernel.inspects)
    return launchNest(What, Result);
  const bool Found = Indices.inspect(What, Questions, Needs);
  Questions.clear();
  return Found;
}

bool Session::launchNest(const Launch &What, void *Result) {
  Plan *Bytes = &Kernels.planFor(Needs, false);
  if (Bytes->HasOverlap && Indices.sharpen(Needs))
    Bytes = &Kernels.planFor(Needs, false);
  if (Bytes->HasOverlap)
    return false;
  Kernels.run(What, *Bytes,
              {static_cast<std::byte *>(Result), What.Kernel.result_bytes});
  HasRunNest = true;
  Indices.forget([&](Range Input) {
    return std::any_of(Bytes->Written.begin(), Bytes->Written.end(),
                       [&](Range Each) { return Each.overlaps(Input); });
  });
  return true;
}

void Session::commit() {
  HostAccess.settle();
  for (const Temporary &Each : Temporaries) {
    const Address Start = addressOf(Each.Bytes.get());
    Memory.discard({Start, Start + Each.Size});
  }
  const bool MayLeaveQueued = Given.UsersStream && Memory.places().empty() &&
                              !OnDevice.anyManaged() && !Work->isStaging();
  if (!MayLeaveQueued)
    Memory.commit(Tensors.bytesLeftBehind());
  Tensors.commit();
  if (HasRunNest)
    Call.device = platform().name();
  Call.launches += Kernels.Launches;
  Call.to_device += Memory.BytesToDevice + HostAccess.BytesToDevice;
  Call.to_host += Memory.BytesToHost + HostAccess.BytesToHost;
}

void Session::abandon() noexcept {
  Memory.rollBack();
  try {
    Work->finish();
  } catch (const Fault &) {
    Work.neverReturn();
  }
  Work->dropScratch(On->Memory);
  Tensors.abandon();
}

} // namespace cuke::runtime::device
