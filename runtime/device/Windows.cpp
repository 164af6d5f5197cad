#include "runtime/device/Windows.h"

#include <cstring>
#include <utility>

namespace cuke::runtime::device {
namespace {

constexpr Address FirstReach = 512, ReachGrowth = 8, MaxReach = 2 << 20;
/// A page of the host's is cheap to draft again, and the device's is not.
constexpr Address MaxDraftedOfHost = 64 << 20;
constexpr Address MaxDraftedOfDevice = Address{4} << 30;
constexpr Address MaxExactCopies = 256;

/// Hides from sanitizers, which would report the bytes between objects.
__attribute__((no_sanitize("address", "thread"))) void copyPages(char *To,
                                                                 Range Pages) {
  const auto *From = reinterpret_cast<volatile uint64_t *>(bytesAt(Pages.Low));
  for (Address Done = 0; Done < Pages.size(); Done += sizeof(uint64_t)) {
    const uint64_t Word = *From++;
    std::memcpy(To + Done, &Word, sizeof Word);
  }
}

} // namespace

char *Windows::open(cuke_rt_window &Window, Range Access, bool Writes) {
  if (DraftedOfHost > MaxDraftedOfHost || DraftedOfDevice > MaxDraftedOfDevice)
    applyDrafts();
  if (Memory.dirty().overlaps(Access)) {
    applyDrafts(); // They hold the old values of what is fetched.
    Memory.fetch(widen(Window, Access));
  }
  Draft *Found = findDraft(Access);
  if (!Found) {
    if (const std::optional<Allocation> Own = OnDevice.find(Access.Low))
      Found = &addDraft(widen(Window, Access)
                            .clippedTo(Own->Bytes)
                            .clippedTo(gapAmongDrafts(Access.Low))
                            .hullWith(Access),
                        true);
    else if (Writes)
      Found = &addDraft(Access.roundedTo(PageSize), false);
  }
  if (Writes && !Found->Original) {
    Found->Original.reset(new char[Found->Bytes.size()]);
    std::memcpy(Found->Original.get(), Found->Text.get(), Found->Bytes.size());
  }

  const Range Open = Memory.dirty()
                         .gapAround(Access.Low)
                         .clippedTo(Found ? Found->Bytes
                                          : surelyHostMemory(Access).clippedTo(
                                                gapAmongDrafts(Access.Low)));
  const Address Shift =
      Found ? addressOf(Found->Text.get()) - Found->Bytes.Low : 0;
  // A wrapper checks only where an access starts.
  Window = {Open.Low, Open.size() - Access.size() + 1,
            static_cast<long long>(Shift)};
  return bytesAt(Access.Low + Shift);
}

/// One probe fetches its own bytes alone, and a loop soon fetches megabytes.
Range Windows::widen(const cuke_rt_window &Window, Range Access) {
  Address &Reach = Reaches[&Window - All.data()];
  const Range Wide = Reach ? Access.roundedTo(Reach) : Access;
  Reach = std::clamp(Reach * ReachGrowth, FirstReach, MaxReach);
  return Wide;
}

/// A load may be from the host's memory at one time and the device's at
/// another.
Range Windows::surelyHostMemory(Range Access) const {
  if (!OnDevice.any())
    return Everything;
  return Access.roundedTo(PageSize).hullWith(
      Memory.places().placedAround(Access.Low));
}

Range Windows::gapAmongDrafts(Address At) const {
  const auto Next = Drafts.upper_bound(At);
  return {Next == Drafts.begin() ? 0 : std::prev(Next)->second.Bytes.High,
          Next == Drafts.end() ? MaxAddress : Next->first};
}

/// If there is none, then no draft holds any part of \p Access.
Windows::Draft *Windows::findDraft(Range Access) {
  const auto Next = Drafts.lower_bound(Access.High);
  if (Next == Drafts.begin())
    return nullptr;
  Draft &Last = std::prev(Next)->second;
  if (Last.Bytes.contains(Access))
    return &Last;
  if (Last.Bytes.overlaps(Access))
    applyDrafts();
  return nullptr;
}

Windows::Draft &Windows::addDraft(Range Bytes, bool IsOfDevice) {
  std::unique_ptr<char[]> Text(new char[Bytes.size()]);
  if (IsOfDevice) {
    Work.download(Text.get(), Bytes.Low, Bytes.size());
    BytesToHost += Bytes.size();
    DraftedOfDevice += Bytes.size();
  } else {
    copyPages(Text.get(), Bytes);
    DraftedOfHost += Bytes.size();
  }
  // Loads must now see the draft. They may reach a little past their window.
  for (cuke_rt_window &Each : All)
    if (Each.shift == 0 &&
        Bytes.overlaps({Each.low, Each.low + Each.size + PageSize}))
      Each = {};
  return Drafts[Bytes.Low] = {Bytes, IsOfDevice, std::move(Text), nullptr};
}

void Windows::applyDrafts() {
  std::fill(All.begin(), All.end(), cuke_rt_window{});
  ByteSet OfHost, OfDevice;
  Queue::Parts From;
  for (const auto &[Start, Each] : Drafts) {
    if (!Each.Original)
      continue;
    Memory.noteSet(Each.Bytes);
    const ByteSet Changes =
        ByteSet::differences(Each.Bytes, Each.Text.get(), Each.Original.get());
    (Each.IsOfDevice ? OfDevice : OfHost) |= Changes;
    if (Each.IsOfDevice)
      applyToDevice(Each, Changes);
    else
      for (Address Page = Start; Page < Each.Bytes.High; Page += PageSize)
        From.push_back({{Page, Page + PageSize}, 0, &Each.Text[Page - Start]});
  }
  if (!OfHost.empty())
    Memory.store(OfHost, From);
  Changed |= OfHost;
  Changed |= OfDevice;
  Drafts.clear();
  DraftedOfHost = DraftedOfDevice = 0;
}

void Windows::applyToDevice(const Draft &Done, const ByteSet &Changes) {
  Address Runs = 0;
  Changes.forEachRun(Everything, [&](Range) { ++Runs; });
  (Runs > MaxExactCopies ? Changes.bridged() : Changes)
      .forEachRun(Everything, [&](Range Run) {
        Work.upload(Run.Low, &Done.Text[Run.Low - Done.Bytes.Low], Run.size());
        BytesToDevice += Run.size();
      });
}

ByteSet Windows::settle() {
  applyDrafts();
  std::fill(Reaches.begin(), Reaches.end(), 0);
  return std::exchange(Changed, {});
}

} // namespace cuke::runtime::device
