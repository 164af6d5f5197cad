#include "runtime/device/Inspector.h"

#include <climits>

namespace cuke::runtime::device {
namespace {

constexpr size_t MaxMemos = 32;
/// A wider hull is taken to span unrelated allocations.
constexpr Address MaxInspectedHull = Address{64} << 30;

/// An inspected write is to any bytes of its reach, not to all.
unsigned inspectedUse(unsigned How) {
  return How & cuke_rt_writes ? (How & ~cuke_rt_writes) | cuke_rt_may_write
                              : How;
}

std::vector<Need> inputsOf(const Launch &What, std::span<const Need> Needs) {
  const auto Bases = std::span(What.Arguments).first(What.Kernel.arrays);
  std::vector<Need> Inputs;
  for (const Need &Each : Needs)
    if (Each.How & cuke_rt_reads &&
        std::find(Bases.begin(), Bases.end(), Each.Base) != Bases.end())
      Inputs.push_back(Each);
  return Inputs;
}

ByteSet markedPages(Range Hull, const unsigned char *Marks) {
  ByteSet::Builder Result;
  for (Address Page = roundDown(Hull.Low, PageSize); Page < Hull.High;
       Page += PageSize)
    if (*Marks++)
      Result.add(Hull.clippedTo({Page, Page + PageSize}));
  return Result.finish();
}

} // namespace

bool Inspector::inspect(const Launch &What, std::span<const Question> Questions,
                        std::vector<Need> &Needs) {
  Inspection Asked = {What, {Questions.begin(), Questions.end()}, Needs.size()};
  bool AllResident = true;
  for (const Question &Each : Questions) {
    const std::optional<Allocation> Own = OnDevice.find(Each.Base);
    const Range Rough = Own ? Own->Bytes.clippedTo(Each.Bounds) : Range{};
    AllResident &= !Rough.empty();
    Needs.push_back({Each.Base, inspectedUse(Each.How), Box(Rough), nullptr});
  }
  if (!AllResident)
    return answer(Asked, Needs);
  Skipped.push_back(std::move(Asked));
  return true;
}

bool Inspector::sharpen(std::vector<Need> &Needs) {
  return std::all_of(
      Skipped.begin(), Skipped.end(),
      [&](const Inspection &Each) { return answer(Each, Needs); });
}

bool Inspector::answer(const Inspection &Asked, std::vector<Need> &Needs) {
  const std::vector<Need> Before(Needs.begin(), Needs.begin() + Asked.Position);
  std::vector<Need> Inputs = inputsOf(Asked.What, Before);
  auto Known = std::find_if(Memos.begin(), Memos.end(), [&](const Memo &Each) {
    return Each.Asked.What.Code == Asked.What.Code &&
           Each.Asked.What.Arguments == Asked.What.Arguments &&
           Each.Asked.Questions == Asked.Questions && Each.Inputs == Inputs;
  });
  if (Known == Memos.end()) {
    std::optional<std::vector<Need>> Answers = run(Asked, Before);
    if (!Answers)
      return false;
    if (Memos.size() == MaxMemos)
      Memos.erase(Memos.begin());
    Known = Memos.insert(Memos.end(),
                         {Asked, std::move(Inputs), std::move(*Answers)});
  }
  std::copy(Known->Answers.begin(), Known->Answers.end(),
            Needs.begin() + Asked.Position);
  return true;
}

void Inspector::forget(const std::function<bool(Range)> &HasChanged) {
  std::erase_if(Memos, [&](const Memo &Each) {
    return std::any_of(
        Each.Inputs.begin(), Each.Inputs.end(),
        [&](const Need &Input) { return HasChanged(Input.Reach.hull()); });
  });
}

std::optional<std::vector<Need>>
Inspector::run(const Inspection &Asked, const std::vector<Need> &Before) {
  Plan &Bytes = Kernels.planFor(Before, true);
  std::vector<cuke_rt_reach> Reaches(Asked.Questions.size(),
                                     {LLONG_MAX, LLONG_MIN, nullptr, 0, 0});
  Kernels.run(Asked.What, Bytes, std::as_writable_bytes(std::span(Reaches)));

  std::vector<Need> Answers;
  for (const Question &Each : Asked.Questions) {
    const cuke_rt_reach &Reach = Reaches[Answers.size()];
    Range Hull;
    if (Reach.low < Reach.high) {
      Hull = {Each.Base + Reach.low, Each.Base + Reach.high};
      if (Hull.empty() || !Everything.contains(Hull) ||
          (Hull.size() > MaxInspectedHull && !OnDevice.find(Hull.Low)))
        return std::nullopt;
    }
    Answers.push_back({Each.Base, inspectedUse(Each.How), Box(Hull), nullptr});
  }
  findPages(Asked.What, Bytes, Answers);
  return Answers;
}

/// Only a page that holds a used byte is sure to exist. So unless a hull's
/// pages are all known to, the inspector runs again and marks those it uses.
void Inspector::findPages(const Launch &What, Plan &Bytes,
                          std::span<Need> Answers) {
  // Where the marks of each answer start, and then where they all end.
  std::vector<Address> Starts = {0};
  for (const Need &Each : Answers) {
    const Range Hull = Each.Reach.hull();
    const Address Pages = Hull.roundedTo(PageSize).size() / PageSize;
    const bool Exists =
        Pages <= 2 || Memory.isOnDevice(Hull) || OnDevice.find(Hull.Low);
    Starts.push_back(Starts.back() + (Exists ? 0 : Pages));
  }
  if (Starts.back() == 0)
    return;

  // The marks follow the reaches in scratch memory, and so come back with them.
  const Address ReachBytes = Answers.size() * sizeof(cuke_rt_reach);
  std::vector<cuke_rt_reach> Room(
      Answers.size() + (Starts.back() - 1) / sizeof(cuke_rt_reach) + 1);
  const std::span<std::byte> RoomBytes =
      std::as_writable_bytes(std::span(Room));
  const Address Marks =
      Work.scratch(Pool, sizeof(cuke_rt_scratch) + RoomBytes.size()) +
      sizeof(cuke_rt_scratch) + ReachBytes;
  for (size_t Index = 0; Index < Answers.size(); ++Index)
    if (const Need &Each = Answers[Index]; Starts[Index] < Starts[Index + 1])
      Room[Index] = {
          0, 0,
          reinterpret_cast<unsigned char *>(bytesAt(Marks + Starts[Index])),
          static_cast<long long>(roundDown(Each.Reach.hull().Low, PageSize) -
                                 Each.Base),
          std::countr_zero(PageSize)};
  Kernels.run(What, Bytes, RoomBytes);

  const auto *Marked =
      reinterpret_cast<const unsigned char *>(&RoomBytes[ReachBytes]);
  for (size_t Index = 0; Index < Answers.size(); ++Index)
    if (Need &Each = Answers[Index]; Starts[Index] < Starts[Index + 1])
      Each.Found = std::make_shared<const ByteSet>(
          markedPages(Each.Reach.hull(), Marked + Starts[Index]));
}

} // namespace cuke::runtime::device
