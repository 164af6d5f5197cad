#include "runtime/device/Box.h"

namespace cuke::runtime::device {
namespace {

ByteSet shifted(const ByteSet &Bytes, Address Shift) {
  ByteSet::Builder Result;
  Bytes.forEachRun(Everything, [&](Range Run) {
    Result.add({Run.Low + Shift, Run.High + Shift});
  });
  return Result.finish();
}

} // namespace

std::optional<Box> Box::of(Address Base, long long Offset, long long Size,
                           std::span<const long long> StridesAndCounts) {
  bool IsEmpty = Size < 1;
  for (size_t Index = 1; Index < StridesAndCounts.size(); Index += 2)
    IsEmpty |= StridesAndCounts[Index] < 1;
  if (IsEmpty)
    return Box();

  __extension__ using Wide = __int128;
  Wide Low = static_cast<Address>(Base + Offset), High = Low + Size;
  std::vector<Axis> Given;
  for (size_t Index = 0; Index < StridesAndCounts.size(); Index += 2) {
    const Wide Stride = StridesAndCounts[Index];
    const Address Count = StridesAndCounts[Index + 1];
    (Stride < 0 ? Low : High) += Stride * (Count - 1);
    if (Low < 0 || High > MaxAddress)
      return std::nullopt;
    if (Stride != 0 && Count > 1)
      Given.push_back(
          {static_cast<Address>(Stride < 0 ? -Stride : Stride), Count});
  }
  if (High > MaxAddress)
    return std::nullopt;

  Box Result({static_cast<Address>(Low), static_cast<Address>(Low + Size)});
  Result.Hull.High = static_cast<Address>(High);
  std::sort(Given.begin(), Given.end());
  for (const Axis Each : Given)
    Result.absorb(Each);
  return Result;
}

/// Folds \p Outer into the run or an axis, if its copies of that leave no gap.
void Box::absorb(Axis Outer) {
  const Address Length = Outer.Stride * (Outer.Count - 1);
  if (Outer.Stride <= Run.size()) {
    Run.High += Length;
    return;
  }
  for (Axis &Inner : Axes)
    if (Outer.Stride % Inner.Stride == 0 &&
        Outer.Stride / Inner.Stride <= Inner.Count) {
      Inner.Count += Length / Inner.Stride;
      return;
    }
  Axes.push_back(Outer);
}

ByteSet Box::bytes() const {
  // The axes whose copies come one after another can be listed in order.
  size_t Ordered = 0;
  for (Address Length = Run.size();
       Ordered < Axes.size() && Axes[Ordered].Stride >= Length; ++Ordered)
    Length += Axes[Ordered].Stride * (Axes[Ordered].Count - 1);
  ByteSet::Builder Listed;
  addCopies(Listed, 0, Ordered);
  ByteSet Result = Listed.finish();

  // The others interleave, so their copies are added by doubling.
  for (const Axis Each : std::span(Axes).subspan(Ordered))
    for (Address Done = 1; Done < Each.Count;) {
      const Address More = std::min(Done, Each.Count - Done);
      Result |= shifted(Result, More * Each.Stride);
      Done += More;
    }
  return Result;
}

void Box::addCopies(ByteSet::Builder &To, Address Shift, size_t Rank) const {
  const Range First = {Run.Low + Shift, Run.High + Shift};
  if (Rank == 0)
    return To.add(First);
  const Axis Outer = Axes[Rank - 1];
  if (Rank == 1)
    return To.addRepeated(First, Outer.Stride, Outer.Count);
  for (Address Index = 0; Index < Outer.Count; ++Index)
    addCopies(To, Shift + Index * Outer.Stride, Rank - 1);
}

} // namespace cuke::runtime::device
