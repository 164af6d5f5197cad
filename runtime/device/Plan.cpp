#include "runtime/device/Plan.h"

namespace cuke::runtime::device {
namespace {

constexpr unsigned AnyWrite = cuke_rt_writes | cuke_rt_may_write;

ByteSet bytesOf(const Need &Each) {
  return Each.Found ? *Each.Found : Each.Reach.bytes();
}

bool mustBeApart(const Need &One, const Need &Other) {
  const unsigned Either = One.How | Other.How;
  return One.Base != Other.Base &&
         (Either & cuke_rt_avoids ||
          (Either & cuke_rt_apart && Either & AnyWrite));
}

bool hasOverlap(std::span<const Need> Needs) {
  for (size_t Index = 0; Index < Needs.size(); ++Index)
    for (const Need &One = Needs[Index]; const Need &Other : Needs.first(Index))
      if (mustBeApart(One, Other) &&
          One.Reach.hull().overlaps(Other.Reach.hull()) &&
          !(bytesOf(One) & bytesOf(Other)).empty())
        return true;
  return false;
}

/// Arrays that overlap share a mirror, which is best made once.
std::vector<Extent> joinExtents(std::span<const Plan::Array> Arrays) {
  std::vector<Extent> Sorted, Joined;
  for (const Plan::Array &Each : Arrays)
    if (!Each.IsResident)
      Sorted.push_back({Each.Base, Each.Hull});
  std::sort(Sorted.begin(), Sorted.end(),
            [](const Extent &A, const Extent &B) { return A.Hull < B.Hull; });
  for (const Extent &Each : Sorted)
    if (!Joined.empty() && Joined.back().Hull.overlaps(Each.Hull))
      Joined.back().Hull = Joined.back().Hull.hullWith(Each.Hull);
    else
      Joined.push_back(Each);
  return Joined;
}

} // namespace

const Plan::Array *Plan::find(Address Base) const {
  for (const Array &Each : Arrays)
    if (Each.Base == Base)
      return &Each;
  return nullptr;
}

Plan makePlan(std::span<const Need> Needs, bool ReadsOnly,
              Residents &OnDevice) {
  Plan Result;
  Result.HasOverlap = !ReadsOnly && hasOverlap(Needs);
  if (Result.HasOverlap)
    return Result;

  for (const Need &Each : Needs) {
    const Range Hull = Each.Reach.hull();
    if (Hull.empty() || !(Each.How & (cuke_rt_reads | AnyWrite)))
      continue;
    // A base itself may lie outside its array.
    if (!Result.find(Each.Base))
      Result.Arrays.push_back(
          {Each.Base, Hull, OnDevice.find(Hull.Low).has_value()});
    Plan::Array &Whole =
        Result.Arrays[Result.find(Each.Base) - Result.Arrays.data()];
    Whole.Hull = Whole.Hull.hullWith(Hull);

    const unsigned How =
        Each.How & (ReadsOnly ? cuke_rt_reads : cuke_rt_reads | AnyWrite);
    if (How & AnyWrite)
      Result.Written.push_back(Hull);
    if (Whole.IsResident || !How)
      continue;
    const ByteSet Bytes = bytesOf(Each);
    if (How & cuke_rt_reads)
      Result.OfHost.Reads |= Bytes;
    if (How & cuke_rt_writes)
      Result.OfHost.Writes |= Bytes;
    if (How & cuke_rt_may_write)
      Result.OfHost.MayWrite |= Bytes;
  }
  Result.OfHost.Extents = joinExtents(Result.Arrays);
  return Result;
}

} // namespace cuke::runtime::device
