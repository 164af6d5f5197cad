/// Functions of each element's neighbours.
#ifndef CUKE_TENSOR_STENCIL_H
#define CUKE_TENSOR_STENCIL_H

#include "map.h"

#include <array>

/// What a stencil finds outside its tensor.
namespace cuke::border {

/// The nearest element.
inline constexpr struct clamp_t {
} clamp;

/// The other side.
inline constexpr struct wrap_t {
} wrap;

template <class T> struct constant {
  T value;
  constexpr explicit constant(const T &outside) : value(outside) {}
};

} // namespace cuke::border

namespace cuke_detail {

/// The border of a stencil that stays inside.
struct no_border {};

inline index_t inside(no_border, index_t index, index_t) { return index; }
inline index_t inside(cuke::border::clamp_t, index_t index, index_t extent) {
  return primitive::least(primitive::most(index, 0), extent - 1);
}
inline index_t inside(cuke::border::wrap_t, index_t index, index_t extent) {
  return index < 0 || index >= extent ? wrapped(index % extent, extent) : index;
}

/// What a stencil's function is given.
template <class T, class Reader, class Border> class window {
  static constexpr int rank = Reader::rank;

public:
  window(const Reader &reader, const Border &border, const point<rank> &centre)
      : reader_(reader), border_(border), centre_(centre) {}

  /// The element at these offsets from the centre.
  template <std::integral... Offset> T operator()(Offset... offset) const {
    static_assert(sizeof...(Offset) == rank,
                  "cuke: a neighbour takes one offset for each axis");
    if constexpr (sizeof...(Offset) == rank)
      return at(point<rank>(offset...), axes<rank>());
    else
      return {};
  }
  T operator()(const point<rank> &offset) const {
    return at(offset, axes<rank>());
  }
  /// Where the centre is.
  index_t index(int axis) const { return centre_.at[axis]; }

private:
  template <int... K> T at(const point<rank> &offset, axis_list<K...>) const {
    const point<rank> wanted((centre_.at[K] + offset.at[K])...);
    const shape<rank> &extents = reader_.extents;
    if constexpr (requires { border_.value; }) {
      // The centre is known to be inside.
      const bool outside =
          (((offset.at[K] < 0 && wanted.at[K] < 0) |
            (offset.at[K] > 0 && wanted.at[K] >= extents.at[K])) |
           ...);
      return outside ? static_cast<T>(border_.value) : T(reader_.at(wanted));
    } else {
      return reader_.at(
          point<rank>((offset.at[K] == 0
                           ? wanted.at[K]
                           : inside(border_, wanted.at[K], extents.at[K]))...));
    }
  }

  const Reader &reader_;
  const Border &border_;
  point<rank> centre_;
};

template <class A, class Offsets, class Result, class F, int... N>
auto stencil_inside(const A &a, const Offsets &offsets, axis_list<N...>,
                    const Result &fallback, F &f) {
  using T = element_of<A>;
  const auto reader = cuke_detail::read(a);
  const auto margin = [&](int axis, index_t side) {
    index_t widest = 0;
    ((widest = primitive::most(widest, side * offsets[N].at[axis])), ...);
    return widest;
  };
  const auto compute = [&](const point<A::rank> &at) {
    const no_border border;
    const window<T, decltype(reader), no_border> near(reader, border, at);
    if constexpr (std::is_invocable_v<F &, decltype(near(offsets[N]))...>)
      return f(near(offsets[N])...);
    else
      return f(near);
  };
  return [&]<int... K>(axis_list<K...>) {
    const point<A::rank> low(margin(K, -1)...);
    const point<A::rank> high((reader.extents.at[K] - margin(K, 1))...);
    return cuke_detail::build(reader.extents, [&](const point<A::rank> &at) {
      using R = decltype(compute(at));
      return (((low.at[K] <= at.at[K]) & (at.at[K] < high.at[K])) & ...)
                 ? compute(at)
                 : static_cast<R>(fallback);
    });
  }(axes<A::rank>());
}

/// Visits the offsets of a neighbourhood, last axis fastest.
template <int Rank, class Visit>
constexpr void each_offset(int directions, int distance, const Visit &visit) {
  const int width = 2 * distance + 1;
  int total = 1;
  for (int axis = 0; axis < Rank; ++axis)
    total *= width;
  for (int code = 0; code < total; ++code) {
    point<Rank> offset;
    int moved = 0;
    for (int axis = Rank - 1, rest = code; axis >= 0; --axis, rest /= width) {
      offset.at[axis] = rest % width - distance;
      moved += offset.at[axis] != 0;
    }
    if (moved <= directions)
      visit(offset);
  }
}

} // namespace cuke_detail

namespace cuke {

/// `f(v)` at each element, where `v(di, dj, ...)` is a neighbour and
/// `v.index(axis)` the position.
template <cuke_detail::array A, class Border, class F>
auto stencil(const A &a, const Border &border, F f) {
  const auto reader = cuke_detail::read(a);
  using window =
      cuke_detail::window<typename A::value_type, decltype(reader), Border>;
  return cuke_detail::build(reader.extents, [&](const point<A::rank> &at) {
    return f(window(reader, border, at));
  });
}

/// `fallback` wherever one of `offsets` leads outside, and elsewhere `f` of the
/// neighbours at them; or `f(v)`, which must reach no farther.
template <cuke_detail::array A, std::size_t Count, class Result, class F>
auto stencil(const A &a, const point<A::rank> (&offsets)[Count],
             const Result &fallback, F f) {
  return cuke_detail::stencil_inside(a, offsets, cuke_detail::axes<Count>(),
                                     fallback, f);
}
template <cuke_detail::array A, std::size_t Count, class Result, class F>
auto stencil(const A &a, const std::array<point<A::rank>, Count> &offsets,
             const Result &fallback, F f) {
  return cuke_detail::stencil_inside(a, offsets, cuke_detail::axes<Count>(),
                                     fallback, f);
}

/// The offsets of at most `Distance` along at most `Directions` axes at once,
/// with the centre, last axis fastest.
template <int Rank, int Directions = 1, int Distance = 1>
inline constexpr auto neighbourhood = [] {
  constexpr std::size_t count = [] {
    std::size_t found = 0;
    cuke_detail::each_offset<Rank>(Directions, Distance,
                                   [&](const point<Rank> &) { ++found; });
    return found;
  }();
  std::array<point<Rank>, count> offsets;
  std::size_t next = 0;
  cuke_detail::each_offset<Rank>(
      Directions, Distance,
      [&](const point<Rank> &offset) { offsets[next++] = offset; });
  return offsets;
}();

} // namespace cuke

#endif
