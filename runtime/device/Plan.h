#ifndef CUKE_RUNTIME_DEVICE_PLAN_H
#define CUKE_RUNTIME_DEVICE_PLAN_H

#include "runtime/device/Box.h"
#include "runtime/device/Coherence.h"
#include "runtime/device/Residents.h"

namespace cuke::runtime::device {

/// One call of cuke_rt_need, or what an inspector found for one base.
struct Need {
  Address Base;
  unsigned How;
  Box Reach;
  /// If not null, only these bytes of the reach.
  std::shared_ptr<const ByteSet> Found;

  auto operator<=>(const Need &) const = default;
};

/// All that follows from a nest's needs, which a time loop works out once.
struct Plan {
  struct Array {
    Address Base;
    Range Hull;
    bool IsResident;
  };

  const Array *find(Address Base) const;

  std::vector<Array> Arrays;
  /// The hull of each need that writes.
  std::vector<Range> Written;
  Usage OfHost;
  /// Whether bytes meet that were to be apart. The rest is then left empty.
  bool HasOverlap = false;
};

/// For an inspector, \p ReadsOnly leaves out the nest's writes.
Plan makePlan(std::span<const Need> Needs, bool ReadsOnly, Residents &OnDevice);

} // namespace cuke::runtime::device

#endif
