#include "runtime/device/ByteSet.h"

#include <cstring>
#include <unordered_map>

namespace cuke::runtime::device {

ByteSet::ByteSet(Range Bytes) {
  Builder One;
  One.add(Bytes);
  *this = One.finish();
}

ByteSet ByteSet::differences(Range Bytes, const char *One, const char *Other) {
  ByteSet Result;
  for (Address Page = roundDown(Bytes.Low, PageSize); Page < Bytes.High;
       Page += PageSize) {
    const Range Whole = {Page, Page + PageSize}, Part = Whole.clippedTo(Bytes);
    const Address Skipped = Part.Low - Bytes.Low;
    if (std::memcmp(One + Skipped, Other + Skipped, Part.size()) == 0)
      continue;
    PageMask Mask;
    for (Address At = Part.Low; At < Part.High;) {
      uint64_t &Word = Mask.Words[(At - Page) / PageMask::WordBits];
      uint64_t Bits = 0;
      for (const Address End =
               std::min(roundUp(At + 1, PageMask::WordBits), Part.High);
           At < End; ++At)
        Bits |= uint64_t{One[At - Bytes.Low] != Other[At - Bytes.Low]}
                << At % PageMask::WordBits;
      Word = Bits;
    }
    Result.append(Whole, Mask);
  }
  return Result;
}

Range ByteSet::hull() const {
  return empty() ? Range{} : Range{firstFrom(0), endBefore(MaxAddress)};
}

ByteSet ByteSet::bridged() const {
  Builder Result;
  Range Run;
  auto Extend = [&](Range More) {
    if (!Run.empty() && More.Low - Run.High >= PageSize) {
      Result.add(Run);
      Run = {};
    }
    Run = Run.hullWith(More);
  };
  // A piece's own gaps are all smaller than a page.
  for (const auto &[Pages, Mask] : Pieces)
    Extend(Mask ? Range{Pages.Low + Mask->next(0, true),
                        Pages.High - PageSize + Mask->endBefore(PageSize)}
                : Pages);
  Result.add(Run);
  return Result.finish();
}

ByteSet &ByteSet::operator|=(const ByteSet &Other) {
  update(Operation::Union, Other);
  return *this;
}

ByteSet &ByteSet::operator-=(const ByteSet &Other) {
  update(Operation::Difference, Other);
  return *this;
}

ByteSet ByteSet::operator|(const ByteSet &Other) const {
  return combine(Operation::Union, Pieces, Other.Pieces);
}

ByteSet ByteSet::operator-(const ByteSet &Other) const {
  return combine(Operation::Difference, Pieces, Other.Pieces);
}

ByteSet ByteSet::operator&(const ByteSet &Other) const {
  return combine(Operation::Intersection, Pieces, Other.Pieces);
}

ByteSet::PieceSpan ByteSet::endingAfter(PieceSpan All, Address At) {
  auto IsBefore = [&](const Piece &Each) { return Each.Pages.High <= At; };
  // A sweep most often moves on by one piece or none.
  for (size_t Skipped = 0; Skipped < 2; ++Skipped)
    if (Skipped == All.size() || !IsBefore(All[Skipped]))
      return All.subspan(Skipped);
  return {std::partition_point(All.begin(), All.end(), IsBefore), All.end()};
}

ByteSet ByteSet::combine(Operation Op, PieceSpan Left, PieceSpan Right) {
  const bool KeepsLeft = Op != Operation::Intersection;
  const bool KeepsRight = Op == Operation::Union;
  ByteSet Result;
  for (Address At = 0; At < MaxAddress;) {
    auto Next = [&](PieceSpan &Side) {
      Side = endingAfter(Side, At);
      return Side.empty() ? Range{MaxAddress, MaxAddress}
                          : Side.front().Pages.clippedTo({At, MaxAddress});
    };
    const Range L = Next(Left), R = Next(Right);
    if (L.Low == R.Low) {
      At = std::min(L.High, R.High);
      if (!L.empty())
        Result.appendCombined(Op, {L.Low, At}, Left[0].Mask, Right[0].Mask);
    } else if (L.Low < R.Low) {
      At = KeepsLeft ? std::min(L.High, R.Low) : R.Low;
      if (KeepsLeft)
        Result.append({L.Low, At}, Left[0].Mask);
    } else {
      At = KeepsRight ? std::min(R.High, L.Low) : L.Low;
      if (KeepsRight)
        Result.append({R.Low, At}, Right[0].Mask);
    }
  }
  return Result;
}

void ByteSet::appendCombined(Operation Op, Range Pages, const SharedMask &Left,
                             const SharedMask &Right) {
  if (Op == Operation::Difference && (!Right || Left == Right))
    return;
  if (Op == Operation::Union && (!Left || !Right || Left == Right))
    return append(Pages, Right ? Left : Right);
  if (Op == Operation::Intersection && (!Left || !Right || Left == Right))
    return append(Pages, Right ? Right : Left);
  PageMask Mask;
  for (size_t Index = 0; Index < Mask.Words.size(); ++Index) {
    const uint64_t L = Left ? Left->Words[Index] : PageMask::Ones;
    const uint64_t R = Right->Words[Index];
    Mask.Words[Index] = Op == Operation::Union        ? L | R
                        : Op == Operation::Difference ? L & ~R
                                                      : L & R;
  }
  if (Left && Mask == *Left)
    return append(Pages, Left);
  append(Pages, Mask);
}

/// A few scattered changes to a large set cost a search each, not a sweep.
void ByteSet::update(Operation Op, const ByteSet &Other) {
  constexpr size_t Few = 8;
  if (Other.empty())
    return;
  if (Other.Pieces.size() > Few || Pieces.size() <= Few)
    return splice(Op, Other.Pieces);
  for (const Piece &Each : Other.Pieces)
    splice(Op, {&Each, 1});
}

void ByteSet::splice(Operation Op, PieceSpan Other) {
  // Neighbours are taken in, so that they merge where they can.
  const Address Low = std::max(Other.front().Pages.Low, Address{1}) - 1;
  const size_t First = Pieces.size() - endingAfter(Pieces, Low).size();
  size_t End = First;
  while (End < Pieces.size() &&
         Pieces[End].Pages.Low <= Other.back().Pages.High)
    ++End;
  std::vector<Piece> New =
      combine(Op, PieceSpan(Pieces).subspan(First, End - First), Other).Pieces;
  if (New.size() > End - First)
    Pieces.insert(Pieces.begin() + End, New.size() - (End - First), Piece{});
  else
    Pieces.erase(Pieces.begin() + First + New.size(), Pieces.begin() + End);
  std::move(New.begin(), New.end(), Pieces.begin() + First);
}

void ByteSet::append(Range Pages, const SharedMask &Mask) {
  if (!empty() && Pieces.back().Pages.High == Pages.Low) {
    Piece &Last = Pieces.back();
    if (Last.Mask == Mask || (Last.Mask && Mask && *Last.Mask == *Mask)) {
      Last.Pages.High = Pages.High;
      return;
    }
  }
  Pieces.push_back({Pages, Mask});
}

void ByteSet::append(Range Pages, const PageMask &Mask) {
  if (Mask.next(0, false) == PageSize)
    append(Pages, nullptr);
  else if (Mask.next(0, true) < PageSize)
    append(Pages, std::make_shared<const PageMask>(Mask));
}

Address ByteSet::firstFrom(Address At) const {
  for (const auto &[Pages, Mask] : endingAfter(Pieces, At)) {
    At = std::max(At, Pages.Low);
    if (!Mask)
      return At;
    for (Address Page = roundDown(At, PageSize); Page < Pages.High;
         At = Page += PageSize)
      if (const Address Found = Mask->next(At - Page, true); Found < PageSize)
        return Page + Found;
  }
  return MaxAddress;
}

Address ByteSet::endBefore(Address At) const {
  const size_t Passed = Pieces.size() - endingAfter(Pieces, At).size();
  for (size_t Index = std::min(Passed + 1, Pieces.size()); Index-- > 0;) {
    const auto &[Pages, Mask] = Pieces[Index];
    for (At = std::min(At, Pages.High); At > Pages.Low;) {
      if (!Mask)
        return At;
      const Address Page = roundDown(At - 1, PageSize);
      if (const Address Found = Mask->endBefore(At - Page))
        return Page + Found;
      At = Page;
    }
  }
  return 0;
}

void ByteSet::Builder::add(Range Run) {
  while (!Run.empty()) {
    if (Run.Low >= OpenPage.High) {
      closePage();
      if (Run.Low % PageSize == 0 && Run.size() >= PageSize) {
        const Address End = roundDown(Run.High, PageSize);
        Result.append({Run.Low, End}, nullptr);
        Run.Low = End;
        continue;
      }
      OpenPage = Range{Run.Low, Run.Low + 1}.roundedTo(PageSize);
    }
    const Address End = std::min(Run.High, OpenPage.High);
    OpenMask.set(Run.Low - OpenPage.Low, End - OpenPage.Low);
    Run.Low = End;
  }
}

void ByteSet::Builder::addRepeated(Range First, Address Stride, Address Count) {
  const Range All = {First.Low, First.High + (Count - 1) * Stride};
  auto ForEachRunIn = [&](Range Part, auto Visit) {
    for (Address Low = Part.Low - (Part.Low - First.Low) % Stride;
         Low < Part.High; Low += Stride)
      if (const Range Run = Range{Low, Low + First.size()}.clippedTo(Part);
          !Run.empty())
        Visit(Run);
  };
  auto Add = [&](Range Run) { add(Run); };
  if (Stride >= PageSize || All.size() < 4 * PageSize)
    return ForEachRunIn(All, Add);

  // An inner page's mask depends only on where in the stride the page starts.
  const Range Inner = {roundUp(All.Low, PageSize),
                       roundDown(All.High, PageSize)};
  ForEachRunIn({All.Low, Inner.Low}, Add);
  closePage();
  std::unordered_map<Address, SharedMask> OfPhase;
  for (Address Page = Inner.Low; Page < Inner.High; Page += PageSize) {
    SharedMask &Known = OfPhase[(Page - First.Low) % Stride];
    if (!Known) {
      PageMask Mask;
      ForEachRunIn({Page, Page + PageSize}, [&](Range Run) {
        Mask.set(Run.Low - Page, Run.High - Page);
      });
      Known = std::make_shared<const PageMask>(Mask);
    }
    Result.append({Page, Page + PageSize}, Known);
  }
  ForEachRunIn({Inner.High, All.High}, Add);
}

ByteSet ByteSet::Builder::finish() {
  closePage();
  return std::move(Result);
}

void ByteSet::Builder::closePage() {
  if (OpenPage.empty())
    return;
  Result.append(OpenPage, OpenMask);
  OpenPage = {};
  OpenMask = {};
}

} // namespace cuke::runtime::device
