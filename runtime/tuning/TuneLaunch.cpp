#include "runtime/tuning/TuneLaunch.h"

#include "runtime/tuning/Tuner.h"
#include <bit>
#include <cuke/abi.h>
#include <utility>

namespace cuke::runtime::tuning {
namespace {

using namespace device;

constinit thread_local const char *TunedKernel = nullptr;

enum LaunchKnob { Block, Grid };

/// A result merges a part from each block. Of the other launches, those in
/// teams may add up within a block, so only its size must stay.
bool gridIsFree(const cuke_rt_kernel &Kernel) {
  return Kernel.shape != cuke_rt_as_given && !Kernel.inspects &&
         Kernel.result_bytes == 0;
}

std::vector<Knob> launchKnobsFor(const ReadyLaunch &Next) {
  const cuke_rt_kernel &Kernel = Next.Usual.Kernel;
  const unsigned Limit = Kernel.shape == cuke_rt_blocks
                             ? Kernel.block_size
                             : platform().blockLimit(Next.Usual.Code);
  std::vector Blocks = {static_cast<int>(std::min(Kernel.block_size, Limit))};
  if (Kernel.shape == cuke_rt_threads && !Next.On.Facts.Size.IsCpu)
    for (int Fewer = std::bit_floor<unsigned>(Blocks.front()) / 2; Fewer >= 32;
         Fewer /= 2)
      Blocks.push_back(Fewer);
  return {{"block", Blocks}, {"grid", {100, 6, 25, 400, 1600}}};
}

Geometry geometryFor(const ReadyLaunch &Next, const Variant &Values) {
  cuke_rt_kernel Kernel = Next.Usual.Kernel;
  Kernel.block_size = Values[Block];
  return chooseGeometry(Kernel, Next.Iterations, Next.On.Facts.Size,
                        Values[Grid]);
}

/// Runs a launch on copies of the arrays that it writes.
class LaunchTrials : public TimedTrials {
public:
  LaunchTrials(const ReadyLaunch &Next, double Seconds)
      : TimedTrials(Seconds), Next(Next),
        Arguments(Next.Usual.Arguments.begin(), Next.Usual.Arguments.end()),
        Within(Next.Usual.Within.begin(), Next.Usual.Within.end()) {}
  ~LaunchTrials() override {
    for (const StandIn &Each : StandIns)
      Next.On.Memory.discard(Each.Memory);
  }

  /// False if device memory is short.
  bool makeStandIns();
  double time(const Variant &Tried) override;

private:
  /// Copies are aligned as their originals are.
  static constexpr Address Alignment = 256;

  struct StandIn {
    Range Real, Memory;

    Address start() const { return Memory.Low + Real.Low % Alignment; }
  };

  std::vector<Range> writtenRanges() const;

  const ReadyLaunch &Next;
  std::vector<unsigned long long> Arguments;
  std::vector<Address> Within;
  std::vector<StandIn> StandIns;
};

/// On the device. Arrays that overlap must go on doing so, and share a range.
std::vector<Range> LaunchTrials::writtenRanges() const {
  std::vector<std::pair<Range, bool>> Arrays, Joined;
  for (size_t Index = 0; Index < Within.size(); ++Index)
    if (const Plan::Array *Used = Next.Bytes.find(Next.Bases[Index]))
      Arrays.emplace_back(
          Range{Within[Index], Within[Index] + Used->Hull.size()},
          std::ranges::any_of(Next.Bytes.Written, [&](Range Each) {
            return Each.overlaps(Used->Hull);
          }));
  std::ranges::sort(Arrays);
  for (const auto &[Bytes, IsWritten] : Arrays)
    if (!Joined.empty() && Joined.back().first.overlaps(Bytes))
      Joined.back() = {Joined.back().first.hullWith(Bytes),
                       Joined.back().second || IsWritten};
    else
      Joined.emplace_back(Bytes, IsWritten);
  std::vector<Range> Written;
  for (const auto &[Bytes, IsWritten] : Joined)
    if (IsWritten)
      Written.push_back(Bytes);
  return Written;
}

bool LaunchTrials::makeStandIns() try {
  for (const Range Real : writtenRanges()) {
    const StandIn &Made = StandIns.emplace_back(
        StandIn{Real, Next.On.Memory.acquire(Real.size() + Alignment)});
    for (size_t Index = 0; Index < Within.size(); ++Index)
      if (const Address Low = Next.Usual.Within[Index];
          Real.contains({Low, Low + 1})) {
        Arguments[Index] += Made.start() - Real.Low;
        Within[Index] += Made.start() - Real.Low;
      }
  }
  return true;
} catch (const Fault &Cause) {
  if (Cause.Code != cuda::Result::OutOfMemory)
    throw;
  return false;
}

double LaunchTrials::time(const Variant &Tried) {
  const Stream On = Next.Work.stream();
  for (const StandIn &Each : StandIns)
    platform().copy(Each.start(), Each.Real.Low, Each.Real.size(), On);
  Next.Work.finish();
  const Dispatch Trial = {
      Next.Usual.Kernel, Next.Usual.Code, geometryFor(Next, Tried),
      Arguments,         Within,          Next.Usual.Scratch};
  const Clock::time_point Start = Clock::now();
  platform().launch(Trial, On);
  Next.Work.finish();
  return secondsSince(Start);
}

Variant settleForLaunch(const Case &Which, const ReadyLaunch &Next) {
  const Subject What = {TunedKernel, platform().name(), Next.On.Facts.Model,
                        launchKnobsFor(Next)};
  return settle(Which, What, [&](double Seconds) -> std::optional<Variant> {
    LaunchTrials Runs(Next, Seconds);
    if (!Runs.makeStandIns())
      return std::nullopt;
    return search(What.Knobs, Runs);
  });
}

} // namespace

Geometry tunedGeometry(const ReadyLaunch &Next) {
  if (!TunedKernel || !gridIsFree(Next.Usual.Kernel))
    return Next.Usual.Shape;
  uint64_t SizeClass = 0;
  for (const long long Count :
       {Next.Iterations.X, Next.Iterations.Y, Next.Iterations.Z})
    SizeClass =
        SizeClass * 100 + std::bit_width<uint64_t>(std::max(Count, 1LL));
  const Case Which = {Next.Usual.Kernel.name, SizeClass,
                      reinterpret_cast<uintptr_t>(&Next.On)};
  const Variant *Known = findSettled(Which);
  return geometryFor(Next, Known ? *Known : settleForLaunch(Which, Next));
}

} // namespace cuke::runtime::tuning

const char *cuke_rt_tune_launches(const char *Kernel) noexcept {
  return std::exchange(cuke::runtime::tuning::TunedKernel, Kernel);
}
