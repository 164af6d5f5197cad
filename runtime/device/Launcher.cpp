#include "runtime/device/Launcher.h"

#include <cstdlib>
#include <cstring>
#include <cuke/abi.h>

namespace cuke::runtime::device {
namespace {

/// A triangular loop has new needs at every step.
constexpr size_t MaxPlans = 128;

[[noreturn]] void failAssertion(const cuke_rt_assertion &Failed) {
  if (!Failed.expression)
    std::abort();
  cuke_rt_assert_fail(Failed.expression, Failed.file, Failed.line,
                      Failed.function);
}

} // namespace

Plan &Launcher::planFor(const std::vector<Need> &Needs, bool ReadsOnly) {
  auto &Known = Plans[ReadsOnly];
  if (const auto Found = Known.find(Needs); Found != Known.end())
    return Found->second;
  if (Known.size() == MaxPlans)
    Known.clear();
  return Known.emplace(Needs, makePlan(Needs, ReadsOnly, OnDevice))
      .first->second;
}

void Launcher::run(const Launch &What, Plan &Bytes, std::span<std::byte> Room) {
  const cuke_rt_kernel &Kernel = What.Kernel;
  const auto [Grid, Block, SharedBytes] =
      What.Given ? *What.Given
                 : chooseGeometry(Kernel, What.Iterations, On.Size);
  Memory.prepare(Bytes.OfHost);

  Address Scratch = 0;
  if (!Room.empty() || Kernel.assertions)
    Scratch = Work.scratch(On.Memory, sizeof(cuke_rt_scratch) + Room.size() +
                                          Kernel.result_bytes * Grid.volume());
  if (Kernel.inspects)
    Work.upload(Scratch + sizeof(cuke_rt_scratch), Room.data(), Room.size());

  std::vector<unsigned long long> Values = deviceArguments(What, Bytes);
  std::vector<void *> Slots;
  Slots.reserve(Values.size() + 1);
  for (unsigned long long &Value : Values)
    Slots.push_back(&Value);
  Slots.push_back(&Scratch);
  check(driver().LaunchKernel(What.Function, Grid.X, Grid.Y, Grid.Z, Block.X,
                              Block.Y, Block.Z, SharedBytes, Work.stream(),
                              Slots.data(), nullptr),
        "launch");
  ++Launches;
  if (Scratch)
    readScratch(Kernel, Scratch, Room);
}

std::vector<unsigned long long> Launcher::deviceArguments(const Launch &What,
                                                          const Plan &Bytes) {
  std::vector<unsigned long long> Values = What.Arguments;
  for (unsigned long long &Base : std::span(Values).first(What.Kernel.arrays)) {
    const Plan::Array *Used = Bytes.find(Base);
    // The kernel will not use it. If it did, sim should fault as a GPU would.
    if (!Used) {
      Base = 0;
      continue;
    }
    const Address Low = Used->Hull.Low;
    if (!Used->IsResident)
      Base += Memory.places().onDevice(Low) - Low;
    // Without peer access the kernel would fault, and that ends the context.
    else if (const std::optional<Allocation> Own = OnDevice.find(Low);
             !Own->IsManaged && Own->Ordinal != On.Device)
      throw Fault{cuda::Result::NotSupported,
                  "use the memory of two devices at once"};
  }
  return Values;
}

void Launcher::readScratch(const cuke_rt_kernel &Kernel, Address Scratch,
                           std::span<std::byte> Room) {
  cuke_rt_scratch Header;
  std::vector<std::byte> Copy(sizeof Header + Room.size());
  Work.download(Copy.data(), Scratch, Copy.size());
  std::memcpy(&Header, Copy.data(), sizeof Header);
  if (Header.failed)
    failAssertion(Kernel.assertions[Header.failed - 1]);
  std::copy(Copy.begin() + sizeof Header, Copy.end(), Room.begin());
}

} // namespace cuke::runtime::device
