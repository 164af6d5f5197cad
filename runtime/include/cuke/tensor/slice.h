/// Subscripts that select part of a tensor, by NumPy's rules.
#ifndef CUKE_TENSOR_SLICE_H
#define CUKE_TENSOR_SLICE_H

#include "operands.h"

namespace cuke {

/// A bound of a slice that is left out.
inline constexpr index_t none = -__PTRDIFF_MAX__ - 1;

/// `start:stop:step`. A negative bound counts from the end.
struct slice {
  index_t start = none, stop = none, step = 1;

  constexpr slice() = default;
  template <std::integral Start, std::integral Stop = index_t,
            std::integral Step = int>
  constexpr explicit slice(Start from, Stop to = none, Step by = 1)
      : start(static_cast<index_t>(from)), stop(static_cast<index_t>(to)),
        step(static_cast<index_t>(by)) {}
};

/// `:`, the whole of an axis.
inline constexpr struct all_t {
} all;

/// Adds an axis of extent 1.
inline constexpr struct new_axis_t {
} new_axis;

} // namespace cuke

namespace cuke_detail {

template <class S>
concept subscript =
    std::integral<S> || std::same_as<S, cuke::slice> ||
    std::same_as<S, cuke::all_t> || std::same_as<S, cuke::new_axis_t>;

template <class... S>
concept slicing = (subscript<S> && ...) && !(std::integral<S> && ...);

/// `index` counted from the front.
inline index_t wrapped(index_t index, index_t extent) {
  return index < 0 ? index + extent : index;
}

/// Applies subscripts to the axes from `Axis` on.
template <int Axis, class T, int Rank>
strided<T, Rank> subscripted(const strided<T, Rank> &whole) {
  return whole;
}
template <int Axis, class T, int Rank, class S, class... More>
auto subscripted(const strided<T, Rank> &whole, S subscript, More... more) {
  using cuke_detail::subscripted;
  if constexpr (std::same_as<S, cuke::new_axis_t>) {
    return subscripted<Axis + 1>(
        strided<T, Rank + 1>{whole.first, inserted<Axis>(whole.extents, 1),
                             inserted<Axis>(whole.strides, 0)},
        more...);
  } else if constexpr (Axis >= Rank) {
    static_assert(Axis < Rank,
                  "cuke: more subscripts than the tensor has axes");
    return whole;
  } else if constexpr (std::same_as<S, cuke::all_t>) {
    return subscripted<Axis + 1>(whole, more...);
  } else if constexpr (std::integral<S>) {
    const index_t extent = whole.extents.at[Axis];
    const auto given = static_cast<index_t>(subscript);
    const index_t index = std::is_signed_v<S> ? wrapped(given, extent) : given;
    if ((index < 0) | (index >= extent))
      primitive::fail(error::out_of_range, "subscript",
                      "the index # is out of range for an axis of extent #",
                      given, extent);
    return subscripted<Axis>(
        strided<T, Rank - 1>{whole.first + index * whole.strides.at[Axis],
                             without<Axis>(whole.extents),
                             without<Axis>(whole.strides)},
        more...);
  } else {
    using primitive::least, primitive::most;
    const index_t extent = whole.extents.at[Axis], step = subscript.step;
    if (step == 0)
      primitive::fail(error::invalid_argument, "slice",
                      "the step is 0, on an axis of the shape @",
                      whole.extents);
    // Only the side that the slice starts from is clamped: past the other, it
    // is empty.
    index_t start = 0, length = 0;
    if (step > 0) {
      start = subscript.start == cuke::none
                  ? 0
                  : most(wrapped(subscript.start, extent), 0);
      length = subscript.stop == cuke::none
                   ? extent
                   : most(least(wrapped(subscript.stop, extent), extent), 0);
      length -= start;
    } else {
      start = subscript.start == cuke::none
                  ? extent - 1
                  : least(wrapped(subscript.start, extent), extent - 1);
      length = subscript.stop == cuke::none
                   ? -1
                   : least(most(wrapped(subscript.stop, extent), -1), extent);
      length = most(start, -1) - length;
    }
    const index_t pace = step > 0 ? step : -most(step, -__PTRDIFF_MAX__);
    const index_t count = pace == 1    ? most(length, 0)
                          : length > 0 ? (length - 1) / pace + 1
                                       : 0;
    strided<T, Rank> part = whole;
    part.first = primitive::advance(whole.first, start, whole.strides.at[Axis]);
    part.extents.at[Axis] = most(count, 0);
    part.strides.at[Axis] = primitive::times(step, whole.strides.at[Axis]);
    return subscripted<Axis + 1>(part, more...);
  }
}

} // namespace cuke_detail

#endif
