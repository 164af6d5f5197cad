/// What NumPy does with one or two numbers, where C++ does otherwise.
#ifndef CUKE_TENSOR_NUMBERS_H
#define CUKE_TENSOR_NUMBERS_H

#include "../threads/floats.h"

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

namespace cuke_detail {

template <class T>
concept number = std::is_arithmetic_v<T>;

/// Narrow floats compute as `float`.
template <class T>
using widened = std::conditional_t<is_narrow_float<T>, float, T>;

template <class T>
using real_of = std::conditional_t<std::integral<T>, double, widened<T>>;

/// Integers add up in 64 bits.
template <class T>
using total_of = std::conditional_t<
    !std::integral<T>, widened<T>,
    std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>,
                       std::int64_t, std::uint64_t>>;

template <class T> struct limits_of : std::numeric_limits<widened<T>> {
  static_assert(std::numeric_limits<widened<T>>::is_specialized,
                "cuke: a minimum or maximum needs std::numeric_limits");
};

template <class T> constexpr T highest() {
  using limits = limits_of<T>;
  return T(limits::has_infinity ? limits::infinity() : limits::max());
}
template <class T> constexpr T lowest() {
  using limits = limits_of<T>;
  return limits::has_infinity ? T(-limits::infinity()) : T(limits::lowest());
}

template <class T> bool is_nan(const T &x) {
  if constexpr (std::floating_point<widened<T>>)
    return std::isnan(widened<T>(x));
  else
    return false;
}

template <class T> auto magnitude(const T &x) {
  using std::abs;
  if constexpr (std::is_unsigned_v<T>)
    return x;
  else if constexpr (std::integral<T>)
    return static_cast<T>(abs(x));
  else
    return abs(x);
}

/// A `double` does not hold every integer.
template <class T> T nearest_whole(T x) {
  if constexpr (std::integral<T>)
    return x;
  else
    return static_cast<T>(std::nearbyint(x));
}

template <class T> T complement(T x) {
  if constexpr (std::same_as<T, bool>)
    return !x;
  else
    return static_cast<T>(~x);
}

/// Has the sign of `y`.
template <class T> T floor_remainder(T x, T y) {
  if constexpr (std::is_unsigned_v<T>) {
    return x % y;
  } else if constexpr (std::integral<T>) {
    const T rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
  } else {
    const T rest = std::fmod(x, y);
    return rest == 0               ? std::copysign(T(0), y)
           : (rest < 0) != (y < 0) ? rest + y
                                   : rest;
  }
}

template <class T> T floor_quotient(T x, T y) {
  if constexpr (std::is_unsigned_v<T>)
    return x / y;
  else if constexpr (std::integral<T>)
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
  else
    return y == 0 || std::isinf(y)
               ? std::floor(x / y) -
                     T(std::isinf(y) && x != 0 && (x < 0) != (y < 0))
               : std::nearbyint((x - floor_remainder(x, y)) / y);
}

} // namespace cuke_detail

#endif
