#ifndef CUKE_RUNTIME_DEVICE_PAGEMASK_H
#define CUKE_RUNTIME_DEVICE_PAGEMASK_H

#include "runtime/device/Range.h"
#include <array>
#include <bit>
#include <cstdint>

namespace cuke::runtime::device {

/// A bit for each byte of a page.
struct PageMask {
  static constexpr Address WordBits = 64;
  static constexpr uint64_t Ones = ~uint64_t{0};

  void set(Address Low, Address High) {
    while (Low < High) {
      const Address Count = std::min(High - Low, WordBits - Low % WordBits);
      Words[Low / WordBits] |= Ones >> (WordBits - Count) << Low % WordBits;
      Low += Count;
    }
  }

  /// The first bit at or after \p From that has \p Value, or else PageSize.
  Address next(Address From, bool Value) const {
    for (; From < PageSize; From = roundDown(From, WordBits) + WordBits) {
      const uint64_t Word = Words[From / WordBits];
      if (const uint64_t Rest = (Value ? Word : ~Word) >> From % WordBits)
        return From + std::countr_zero(Rest);
    }
    return PageSize;
  }

  /// One past the last set bit before \p Until, or else 0.
  Address endBefore(Address Until) const {
    for (; Until > 0; Until = roundDown(Until - 1, WordBits))
      if (const uint64_t Rest = Words[(Until - 1) / WordBits]
                                << (WordBits - 1 - (Until - 1) % WordBits))
        return Until - std::countl_zero(Rest);
    return 0;
  }

  bool operator==(const PageMask &) const = default;

  std::array<uint64_t, PageSize / WordBits> Words{};
};

} // namespace cuke::runtime::device

#endif
