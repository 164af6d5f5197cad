#ifndef CUKE_RUNTIME_DEVICE_RANGE_H
#define CUKE_RUNTIME_DEVICE_RANGE_H

#include <algorithm>
#include <compare>

namespace cuke::runtime::device {

/// Of the host's memory or a device's.
using Address = unsigned long long;

/// No host has smaller pages, so if one byte of such a page exists, all do.
inline constexpr Address PageSize = 4096;
inline constexpr Address MaxAddress = Address{1} << 62;

inline Address addressOf(const void *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}

inline char *bytesAt(Address At) {
  return reinterpret_cast<char *>(At); // NOLINT(performance-no-int-to-ptr)
}

constexpr Address roundDown(Address Value, Address Unit) {
  return Value - Value % Unit;
}

constexpr Address roundUp(Address Value, Address Unit) {
  return roundDown(Value + Unit - 1, Unit);
}

/// The bytes from `Low` up to, but without, `High`.
struct Range {
  Address Low = 0, High = 0;

  bool empty() const { return High <= Low; }
  Address size() const { return empty() ? 0 : High - Low; }
  bool contains(Range Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  bool overlaps(Range Other) const { return !clippedTo(Other).empty(); }
  Range clippedTo(Range Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Range hullWith(Range Other) const {
    if (empty() || Other.empty())
      return empty() ? Other : *this;
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  Range roundedTo(Address Unit) const {
    return {roundDown(Low, Unit), roundUp(High, Unit)};
  }

  auto operator<=>(const Range &) const = default;
};

inline constexpr Range Everything = {0, MaxAddress};

} // namespace cuke::runtime::device

#endif
