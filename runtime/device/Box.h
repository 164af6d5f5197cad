#ifndef CUKE_RUNTIME_DEVICE_BOX_H
#define CUKE_RUNTIME_DEVICE_BOX_H

#include "runtime/device/ByteSet.h"
#include <optional>

namespace cuke::runtime::device {

/// The bytes that an affine access reaches: a run, repeated along some axes.
class Box {
public:
  Box() = default;
  explicit Box(Range Run) : Run(Run), Hull(Run) {}

  /// From the operands of cuke_rt_need. Fails if the bytes cannot all have
  /// addresses.
  static std::optional<Box> of(Address Base, long long Offset, long long Size,
                               std::span<const long long> StridesAndCounts);

  Range hull() const { return Hull; }
  ByteSet bytes() const;

  auto operator<=>(const Box &) const = default;

private:
  struct Axis {
    Address Stride, Count;
    auto operator<=>(const Axis &) const = default;
  };

  void absorb(Axis Outer);
  void addCopies(ByteSet::Builder &To, Address Shift, size_t Rank) const;

  Range Run, Hull;
  /// By rising stride. Each stride is longer than the run.
  std::vector<Axis> Axes;
};

} // namespace cuke::runtime::device

#endif
