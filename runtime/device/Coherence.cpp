#include "runtime/device/Coherence.h"

#include "runtime/device/Fault.h"
#include <cstring>
#include <utility>

namespace cuke::runtime::device {
namespace {

/// Whether a copy for each run would take longer than one of their pages.
bool isShredded(const ByteSet &Bytes) {
  constexpr Address FewCopies = 1024;
  Address Runs = 0, Pages = 0, LastPage = MaxAddress;
  Bytes.forEachRun(Everything, [&](Range Run) {
    ++Runs;
    Pages += Run.roundedTo(PageSize).size() / PageSize -
             (Run.Low / PageSize == LastPage);
    LastPage = (Run.High - 1) / PageSize;
  });
  return Runs > FewCopies + 2 * Pages;
}

Address sizeOf(const ByteSet &Bytes) {
  Address Size = 0;
  Bytes.forEachRun(Everything, [&](Range Run) { Size += Run.size(); });
  return Size;
}

/// That takes a wait of its own, which costs more than staging a little.
bool copiesInPlace(const ByteSet &Bytes) {
  return platform().usesHostMemory() && sizeOf(Bytes) >= Queue::PartSize;
}

} // namespace

void Coherence::prepare(Usage &Kernel) {
  place(Kernel.Extents);
  const size_t Now = LossCount;
  if (!Kernel.PreparedAt || Now - *Kernel.PreparedAt > Losses.size()) {
    prepare(Kernel.Reads, Kernel.Writes, Kernel.MayWrite);
  } else if (Now != *Kernel.PreparedAt) {
    ByteSet Lost;
    for (size_t Index = *Kernel.PreparedAt; Index < Now; ++Index)
      Lost |= Losses[Index % Losses.size()];
    prepare(Kernel.Reads & Lost, Kernel.Writes & Lost, Kernel.MayWrite & Lost);
  }
  // Making way for an upload may have cleaned bytes that the kernel writes.
  if (LossCount != Now) {
    Dirty |= Kernel.Writes;
    Dirty |= Kernel.MayWrite;
  }
  Kernel.PreparedAt = LossCount;
}

void Coherence::place(std::span<const Extent> Extents) {
  auto PlaceAll = [&] {
    for (Extent Each : Extents) {
      if (const auto Whole = Wholes.upper_bound(Each.Hull.Low);
          Whole != Wholes.end() && Whole->second <= Each.Hull.Low)
        Each.Hull = Each.Hull.hullWith({Whole->second, Whole->first});
      Places.place(Each, Valid);
    }
  };
  const bool CanEvict = MayEvict && !Places.empty();
  try {
    PlaceAll();
  } catch (const Fault &Cause) {
    if (Cause.Code != cuda::Result::OutOfMemory || !CanEvict)
      throw;
    writeBack(ByteSet(Dirty));
    Work.finish();
    Places.clear();
    Overwritten = ByteSet(Everything);
    noteLoss(std::exchange(Valid, {}));
    PlaceAll();
  }
}

void Coherence::prepare(const ByteSet &Reads, const ByteSet &Writes,
                        const ByteSet &MayWrite) {
  if (!Unset.empty()) {
    const ByteSet Fresh = (Reads | MayWrite) & Unset;
    Valid |= Fresh;
    Owned |= Fresh;
    Dirty |= Fresh;
    Unset -= Writes | Fresh;
  }
  // These are copied even if valid: a twin must equal what the device has, and
  // another thread may have changed the host's copy since.
  const ByteSet NewTwins = MayWrite - Owned - Twinned - Writes;
  Twinned |= NewTwins;
  upload((Reads - Valid) | (MayWrite - Valid - Writes) | NewTwins);
  Valid |= Writes;
  Owned |= Writes;
  Dirty |= Writes;
  Dirty |= MayWrite;
  if (!Wholes.empty())
    Overwritten |= Writes | MayWrite;
}

void Coherence::upload(const ByteSet &Missing) {
  if (Missing.empty())
    return;
  const ByteSet Bridged = Places.bridge(Missing);
  ByteSet Bytes = Bridged - Dirty;
  if (isShredded(Bytes)) { // As by one field of many structs.
    writeBack(Bridged & Dirty);
    Bytes = Bridged;
  }
  if (copiesInPlace(Bytes) && (Twinned & Bytes).empty()) {
    Work.uploadInPlace(Places.partsOf(Bytes));
    BytesToDevice += sizeOf(Bytes);
  } else {
    uploadStaged(Bytes);
  }
  Valid |= Bytes;
  if (!Wholes.empty())
    Overwritten |= Bytes;
}

void Coherence::uploadStaged(const ByteSet &Bytes) {
  Work.upload(Places.partsOf(Bytes), [&](std::span<Queue::Part> Batch) {
    for (const Queue::Part &Each : Batch) {
      if (Twinned.overlaps(Each.Bytes))
        Twins.reserve(Each.Bytes);
      BytesToDevice += Each.Bytes.size();
    }
    forEachPart(Batch, [&](const Queue::Part &Each) {
      std::memcpy(Each.Staged, bytesAt(Each.Bytes.Low), Each.Bytes.size());
      if (Twinned.overlaps(Each.Bytes))
        std::memcpy(Twins[Each.Bytes.Low], Each.Staged, Each.Bytes.size());
    });
  });
}

void Coherence::download(const ByteSet &Bytes, bool IsLastStep) {
  const ByteSet Sure = Bytes & Owned, Unsure = Bytes - Owned;
  const ByteSet Bridged = Places.bridge(Bytes);
  if (IsLastStep && copiesInPlace(Bytes) && (Bridged - Sure).empty()) {
    Work.downloadInPlace(Places.partsOf(Sure));
    BytesToHost += sizeOf(Sure);
    return;
  }
  auto Drain = [&](std::span<Queue::Part> Batch, bool IsLastBatch) {
    if (Batch.empty())
      return;
    ByteSet Changed;
    for (const Queue::Part &Each : Batch) {
      BytesToHost += Each.Bytes.size();
      if (!Unsure.overlaps(Each.Bytes))
        continue;
      char *const Twin = Twins[Each.Bytes.Low];
      Changed |= ByteSet::differences(Each.Bytes, Twin, Each.Staged) & Unsure;
      if (!IsLastStep)
        Unsure.forEachRun(Each.Bytes, [&](Range Run) {
          const Address Offset = Run.Low - Each.Bytes.Low;
          std::memcpy(Twin + Offset, Each.Staged + Offset, Run.size());
        });
    }
    Changed |=
        Sure & ByteSet({Batch.front().Bytes.Low, Batch.back().Bytes.High});
    if (IsLastStep && IsLastBatch)
      HostMemory::storeForGood(Changed, Batch);
    else
      Host.store(Changed, Batch);
  };
  Work.download(Places.partsOf(Bridged), Drain);
}

void Coherence::writeBack(const ByteSet &Bytes) {
  if (Bytes.empty())
    return;
  download(Bytes, false);
  Dirty -= Bytes;
  noteLoss(Bytes);
}

void Coherence::fetch(Range Bytes) { writeBack(Dirty & ByteSet(Bytes)); }

void Coherence::store(const ByteSet &Bytes, std::span<const Queue::Part> From) {
  Host.store(Bytes, From);
  if (const ByteSet Lost = Bytes & Valid; !Lost.empty()) {
    Valid -= Lost;
    noteLoss(Lost);
  }
}

void Coherence::commit(const ByteSet &Left) {
  ByteSet Staying;
  for (const auto &[High, Low] : Wholes)
    if (const Range Whole = {Low, High}; Places.placedAround(Low) == Whole)
      Staying |= Left & ByteSet(Whole);
  Staying = Staying & Dirty;
  download(Dirty - Staying, true);
  Dirty = std::move(Staying);
}

void Coherence::treatAsWhole(Range Bytes) {
  if (Bytes.empty())
    return;
  Wholes[Bytes.High] = Bytes.Low;
  Owned |= ByteSet(Bytes);
}

bool Coherence::inherit(const Lasting &Copy) {
  if (!Places.insert(Copy.Place))
    return false;
  Valid |= Copy.Valid;
  Dirty |= Copy.Dirty;
  return true;
}

std::optional<Coherence::Lasting> Coherence::bequeath(Range Whole) {
  const std::optional<Mirror> Place = Places.extract(Whole);
  if (!Place)
    return std::nullopt;
  const ByteSet Bytes(Whole);
  return Lasting{*Place, Valid & Bytes, Dirty & Bytes};
}

void Coherence::noteLoss(const ByteSet &Bytes) {
  Losses[LossCount++ % Losses.size()] = Bytes;
}

} // namespace cuke::runtime::device
