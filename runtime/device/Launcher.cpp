#include "runtime/device/Launcher.h"

#include "runtime/tuning/TuneLaunch.h"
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
  const Geometry Shape = geometryOf(What);
  Memory.prepare(Bytes.OfHost);

  Address Scratch = 0;
  if (!Room.empty() || Kernel.assertions)
    Scratch =
        Work.scratch(On.Memory, sizeof(cuke_rt_scratch) + Room.size() +
                                    Kernel.result_bytes * Shape.Grid.volume());
  if (Kernel.inspects)
    Work.upload(Scratch + sizeof(cuke_rt_scratch), Room.data(), Room.size());

  std::vector<unsigned long long> Arguments = What.Arguments;
  std::vector<Address> Within;
  for (unsigned long long &Base : std::span(Arguments).first(Kernel.arrays))
    Within.push_back(moveToDevice(Base, Bytes));
  Dispatch Next = {Kernel, What.Code, Shape, Arguments, Within, Scratch};
  Next.Shape = tuning::tunedGeometry(
      {Next, What.Iterations, What.Arguments, Bytes, On, Work});
  platform().launch(Next, Work.stream());
  ++Launches;
  if (Scratch)
    readScratch(Kernel, Scratch, Room);
}

Geometry Launcher::geometryOf(const Launch &What) const {
  if (What.Given)
    return *What.Given;
  cuke_rt_kernel Fitting = What.Kernel;
  if (Fitting.shape != cuke_rt_blocks)
    Fitting.block_size =
        std::min(Fitting.block_size, platform().blockLimit(What.Code));
  return chooseGeometry(Fitting, What.Iterations, On.Facts.Size);
}

/// Gives the device's address of the first byte that is used.
Address Launcher::moveToDevice(unsigned long long &Base, const Plan &Bytes) {
  const Plan::Array *Used = Bytes.find(Base);
  // The kernel will not use it. If it did, sim should fault as a GPU would.
  if (!Used)
    return Base = 0;
  const Address Low = Used->Hull.Low;
  if (!Used->IsResident) {
    const Address Copy = Memory.places().onDevice(Low);
    Base += Copy - Low;
    return Copy;
  }
  // Without peer access the kernel would fault, and that ends the context.
  if (const std::optional<Allocation> Own = OnDevice.find(Low);
      !Own->IsManaged && Own->Ordinal != On.Facts.Ordinal)
    throw Fault{cuda::Result::NotSupported,
                lasting("use the memory of device " +
                        std::to_string(Own->Ordinal) +
                        " while it runs on device " +
                        std::to_string(On.Facts.Ordinal))};
  return Low;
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
