/// The operations of a warp, for any type and any set of lanes that take part.
#ifndef CUKE_THREADS_WARP_H
#define CUKE_THREADS_WARP_H

#include "primitives.h"
#include "vec.h"

#include <bit>

namespace cuke_detail {

inline constexpr unsigned whole_warp = ~0U;

template <class T>
concept register_sized =
    std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <source From, class T>
T exchanged(const site &where, T value, unsigned operand) {
  static_assert(std::is_trivially_copyable_v<T>,
                "cuke: lanes exchange numbers and plain structs");
  if constexpr (register_sized<T>) {
    return primitive::exchange<From>(where, value, operand);
  } else if constexpr (std::integral<T> && sizeof(T) < 4) {
    return T(primitive::exchange<From>(where, int(value), operand));
  } else if constexpr (is_vec<T>) {
    return value.map(
        [&](auto x) { return exchanged<From>(where, x, operand); });
  } else {
    using word = std::conditional_t<sizeof(T) % 4 == 0, unsigned, char>;
    struct words {
      word at[sizeof(T) / sizeof(word)];
    } parts = std::bit_cast<words>(value);
    for (word &part : parts.at)
      part = exchanged<From>(where, part, operand);
    return std::bit_cast<T>(parts);
  }
}

/// A lane with no source keeps its own value.
template <source From, class T>
T shuffled(const site &where, unsigned lane, T value, unsigned operand) {
  const unsigned active = primitive::vote(where, true);
  const unsigned near = operand % cuke::warp_size;
  const T other = exchanged<From>(where, value, near);
  const bool in_range = From == source::lane || operand < cuke::warp_size;
  const bool is_there =
      active == whole_warp || (active >> source_lane(From, lane, near) & 1);
  return in_range && is_there ? other : value;
}

template <merge How, class T> auto tallied(const site &where, T value) {
  if constexpr (is_vec<T>)
    return value.map([&](auto x) { return tallied<How>(where, x); });
  else
    return primitive::tally<How>(where, +value);
}

/// Doubles the reach of each lane five times.
template <merge How, bool Inclusive, class T>
auto scanned(const site &where, unsigned lane, T given) {
  if constexpr (is_vec<T>) {
    return given.map(
        [&](auto x) { return scanned<How, Inclusive>(where, lane, x); });
  } else {
    auto value = +given;
    const auto nothing = static_cast<decltype(value)>(How == merge::mul);
    if (primitive::warp_is_surely_whole()) {
      for (unsigned step = 0; step < 5; ++step) {
        const auto earlier = exchanged<source::below>(where, value, 1U << step);
        value = lane >= 1U << step ? merged<How>(earlier, value) : value;
      }
      if constexpr (Inclusive)
        return value;
      const auto earlier = exchanged<source::below>(where, value, 1);
      return lane > 0 ? earlier : nothing;
    }
    // Each lane follows a link to one before it, and then that lane's link.
    const unsigned active = primitive::vote(where, true);
    const int previous = int(std::bit_width(active & ((1U << lane) - 1))) - 1;
    const auto from = [&](auto x, int link) {
      return exchanged<source::lane>(where, x,
                                     link < 0 ? lane : unsigned(link));
    };
    for (int step = 0, link = previous; step < 5; ++step) {
      const auto earlier = from(value, link);
      value = link < 0 ? value : merged<How>(earlier, value);
      link = from(link, link);
    }
    if constexpr (Inclusive)
      return value;
    const auto earlier = from(value, previous);
    return previous < 0 ? nothing : earlier;
  }
}

} // namespace cuke_detail

#endif
