#include "runtime/device/Mirrors.h"

namespace cuke::runtime::device {
namespace {

constexpr Address KeptAlignment = 256;
/// A mirror has this fraction of its size as slack, which keeps it within 1.1
/// times the array. It takes in the border that a stencil's second step reads,
/// and makes growth geometric.
constexpr Address SlackDivisor = 16;
/// A mirror that grows may double until it has this much slack.
constexpr Address SmallSlack = 64 << 10;

} // namespace

void Mirrors::place(Extent Wanted, const ByteSet &Valid) {
  if (placedAround(Wanted.Hull.Low).contains(Wanted.Hull))
    return;

  // The next row of an array joins the last, but two arrays stay apart.
  const Range Near = {Wanted.Hull.Low - std::min(Wanted.Hull.Low, PageSize),
                      Wanted.Hull.High + PageSize};
  for (Iterator Each = firstEndingAfter(Near.Low);
       Each != ByStart.end() && Each->first < Near.High; ++Each)
    if (Each->second.Base == Wanted.Base)
      Wanted.Hull = Wanted.Hull.hullWith(Each->second.Used);

  const Iterator First = firstEndingAfter(Wanted.Hull.Low);
  const Iterator End = ByStart.lower_bound(Wanted.Hull.High);
  Range Before;
  for (Iterator Each = First; Each != End; ++Each)
    Before = Before.hullWith(Each->second.Used);
  Wanted.Hull = Wanted.Hull.hullWith(Before);
  const Iterator Roomy = std::find_if(First, End, [&](const auto &Each) {
    return Each.second.Room.contains(Wanted.Hull);
  });

  // Made first, so that nothing fails between here and the end but the driver.
  std::map<Address, Mirror> Joined = {{Wanted.Hull.Low, {}}};
  Mirror &Home = Joined.begin()->second;
  Home = Roomy == End ? allocate(Wanted, Before) : Roomy->second;
  Home.Used = Wanted.Hull;
  try {
    bool Moves = false;
    for (Iterator Each = First; Each != End; ++Each) {
      if (Each == Roomy)
        continue;
      Moves = true;
      const Mirror &Old = Each->second;
      (Valid & ByteSet(Old.Used))
          .bridged()
          .forEachRun(Old.Used, [&](Range Run) {
            platform().copy(Home.onDevice(Run.Low), Old.onDevice(Run.Low),
                            Run.size(), Work.stream());
          });
    }
    if (Moves)
      Work.finish();
  } catch (...) {
    if (Roomy == End)
      Pool.discard(Home.Memory);
    throw;
  }
  for (Iterator Each = First; Each != End; ++Each)
    if (Each != Roomy)
      Pool.discard(Each->second.Memory);
  ByStart.erase(First, End);
  ByStart.merge(Joined);
}

/// The slack goes to the sides on which the mirror has outgrown \p Before.
Mirror Mirrors::allocate(Extent Wanted, Range Before) {
  const Range Hull = Wanted.Hull;
  Address Slack = Hull.size() / SlackDivisor;
  if (!Before.empty())
    Slack = std::max(Slack, std::min(Hull.size(), SmallSlack));
  const bool Down = Before.empty() || Hull.Low < Before.Low;
  const bool Up = Before.empty() || Hull.High > Before.High;
  const Address Below = Down == Up ? Slack / 2 : Down ? Slack : 0;
  const Address Low =
      roundDown(Hull.Low - std::min(Hull.Low, Below), KeptAlignment);
  // The size does not depend on the address, so that the pool finds it again.
  const Range Memory = Pool.acquire(Hull.size() + Slack + KeptAlignment);
  return {Wanted.Base, Hull, {Low, Low + Memory.size()}, Memory};
}

void Mirrors::clear() noexcept {
  for (const auto &[Start, Each] : ByStart)
    Pool.release(Each.Memory);
  ByStart.clear();
}

bool Mirrors::insert(const Mirror &Given) {
  return firstEndingAfter(Given.Used.Low) ==
             ByStart.lower_bound(Given.Used.High) &&
         ByStart.emplace(Given.Used.Low, Given).second;
}

std::optional<Mirror> Mirrors::extract(Range Bytes) {
  if (Bytes.empty() || placedAround(Bytes.Low) != Bytes)
    return std::nullopt;
  return ByStart.extract(Bytes.Low).mapped();
}

Mirrors::Iterator Mirrors::firstEndingAfter(Address At) const {
  const Iterator Next = ByStart.upper_bound(At);
  return Next != ByStart.begin() && std::prev(Next)->second.Used.High > At
             ? std::prev(Next)
             : Next;
}

Range Mirrors::placedAround(Address At) const {
  const Iterator Found = firstEndingAfter(At);
  return Found != ByStart.end() && Found->first <= At ? Found->second.Used
                                                      : Range{};
}

Address Mirrors::onDevice(Address Placed) const {
  return firstEndingAfter(Placed)->second.onDevice(Placed);
}

ByteSet Mirrors::bridge(const ByteSet &Bytes) const {
  ByteSet Result;
  const Range Hull = Bytes.hull();
  for (Iterator Each = firstEndingAfter(Hull.Low);
       Each != ByStart.end() && Each->first < Hull.High; ++Each)
    if (Bytes.overlaps(Each->second.Used))
      Result |= (Bytes & ByteSet(Each->second.Used)).bridged();
  return Result;
}

Queue::Parts Mirrors::partsOf(const ByteSet &Placed) const {
  Queue::Parts Result;
  Placed.forEachRun(Everything, [&](Range Run) {
    while (!Run.empty()) {
      const Mirror &Home = firstEndingAfter(Run.Low)->second;
      Queue::addParts(Result, Run.clippedTo(Home.Used), Home.onDevice(Run.Low));
      Run.Low = Home.Used.High;
    }
  });
  return Result;
}

} // namespace cuke::runtime::device
