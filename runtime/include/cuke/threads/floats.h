/// The narrow floats that tensor cores multiply.
#ifndef CUKE_THREADS_FLOATS_H
#define CUKE_THREADS_FLOATS_H

#include <bit>
#include <cstdint>
#include <type_traits>

namespace cuke_detail {

inline constexpr std::uint32_t float_sign = 0x80000000,
                               float_infinity = 0x7f800000,
                               float_quiet = 0x00400000;

// Alone, so that no helper is found by argument-dependent lookup.
namespace narrow_floats {

/// IEEE's binary16. Rounds to nearest, and ties to even.
struct half_format {
  using bits = std::uint16_t;
  static constexpr std::uint32_t rebias = (127 - 15) << 23;

  static constexpr bits narrow(float x) {
    const auto all = std::bit_cast<std::uint32_t>(x), size = all & ~float_sign;
    // Beside 0.5, the last bit of a float is worth the least denormal half.
    const auto denormal =
        std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5f) & 0x7ff;
    const std::uint32_t normal =
        (size - rebias + 0xfff + (size >> 13 & 1)) >> 13;
    const std::uint32_t finite = size < rebias + (1 << 23) ? denormal
                                 : normal < 0x7c00         ? normal
                                                           : 0x7c00;
    return bits((all >> 16 & 0x8000) |
                (size > float_infinity ? 0x7e00 : finite));
  }
  static constexpr float widen(bits x) {
    const std::uint32_t size = x & 0x7fff, sign = std::uint32_t(x & 0x8000)
                                                  << 16;
    const auto denormal =
        std::bit_cast<std::uint32_t>(float(int(size)) * 0x1p-24f);
    const std::uint32_t other =
        (size << 13) + (size < 0x7c00 ? rebias : 2 * rebias);
    return std::bit_cast<float>(sign | (size < 0x400 ? denormal : other));
  }
};

/// The upper half of a float. Rounds to nearest, and ties to even.
struct bfloat16_format {
  using bits = std::uint16_t;

  static constexpr bits narrow(float x) {
    const auto all = std::bit_cast<std::uint32_t>(x);
    return bits((x != x ? all | float_quiet : all + 0x7fff + (all >> 16 & 1)) >>
                16);
  }
  static constexpr float widen(bits x) {
    return std::bit_cast<float>(std::uint32_t{x} << 16);
  }
};

/// A float with ten bits of fraction. Ties round away from zero, as in CUDA.
struct tf32_format {
  using bits = std::uint32_t;

  static constexpr bits narrow(float x) {
    const auto all = std::bit_cast<std::uint32_t>(x);
    return (x != x ? all | float_quiet : all + 0x1000) & ~0x1fffU;
  }
  static constexpr float widen(bits x) { return std::bit_cast<float>(x); }
};

/// Converts to and from `float`, in which all its arithmetic is done.
template <class Format> struct narrow_float {
  typename Format::bits bits;

  narrow_float() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  constexpr narrow_float(Number x) : bits(Format::narrow(float(x))) {}
  template <class Other>
  constexpr explicit narrow_float(narrow_float<Other> x)
      : narrow_float(float(x)) {}
  constexpr operator float() const { return Format::widen(bits); }

  constexpr narrow_float &operator+=(float x) { return *this = *this + x; }
  constexpr narrow_float &operator-=(float x) { return *this = *this - x; }
  constexpr narrow_float &operator*=(float x) { return *this = *this * x; }
  constexpr narrow_float &operator/=(float x) { return *this = *this / x; }
};

} // namespace narrow_floats
using narrow_floats::bfloat16_format;
using narrow_floats::half_format;
using narrow_floats::narrow_float;
using narrow_floats::tf32_format;

template <class T> inline constexpr bool is_narrow_float = false;
template <class Format>
inline constexpr bool is_narrow_float<narrow_float<Format>> = true;

} // namespace cuke_detail

namespace cuke {

using half = cuke_detail::narrow_float<cuke_detail::half_format>;
using bfloat16 = cuke_detail::narrow_float<cuke_detail::bfloat16_format>;
using tf32 = cuke_detail::narrow_float<cuke_detail::tf32_format>;

} // namespace cuke

#endif
