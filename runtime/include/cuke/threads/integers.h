/// Integer arithmetic that C++20 lacks.
#ifndef CUKE_THREADS_INTEGERS_H
#define CUKE_THREADS_INTEGERS_H

#include "../tensor/primitives.h"

#include <bit>
#include <cstdint>
#include <limits>

namespace cuke {

/// The nearest value of `T` to the sum, and to the difference.
template <std::integral T> constexpr T add_sat(T a, T b) {
  using limits = std::numeric_limits<T>;
  if (b > 0)
    return a > limits::max() - b ? limits::max() : T(a + b);
  return a < limits::min() - b ? limits::min() : T(a + b);
}
template <std::integral T> constexpr T sub_sat(T a, T b) {
  using limits = std::numeric_limits<T>;
  if (b > 0)
    return a < limits::min() + b ? limits::min() : T(a - b);
  return a > limits::max() + b ? limits::max() : T(a - b);
}

/// Divides 32-bit numbers by a multiplication. Make it before a launch. Throws
/// `std::invalid_argument` for 0.
class divisor {
public:
  explicit divisor(unsigned value)
      : value_(value), shift_(std::bit_width(value - 1)) {
    if (value == 0)
      cuke_detail::primitive::fail(cuke_detail::error::invalid_argument,
                                   "divisor", "it is 0");
    const std::uint64_t excess = (std::uint64_t{1} << shift_) - value;
    factor_ = unsigned((excess << 32) / value + 1);
  }

  friend unsigned operator/(unsigned x, const divisor &by) {
    return unsigned(((std::uint64_t{x} * by.factor_ >> 32) + x) >> by.shift_);
  }
  friend unsigned operator%(unsigned x, const divisor &by) {
    return x - x / by * by.value_;
  }

private:
  unsigned value_, shift_, factor_;
};

} // namespace cuke

#endif
