/// Extents and indices. Nothing here loops over axes: folds leave the plugin
/// straight-line code.
#ifndef CUKE_TENSOR_SHAPE_H
#define CUKE_TENSOR_SHAPE_H

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace cuke {

using index_t = std::ptrdiff_t;

/// One index, or one offset, for each axis.
template <int Rank> struct point {
  index_t at[Rank > 0 ? Rank : 1] = {};

  constexpr point() = default;
  template <std::integral... Index>
    requires(sizeof...(Index) == Rank && Rank > 0)
  constexpr point(Index... index) : at{static_cast<index_t>(index)...} {}

  constexpr index_t operator[](int axis) const { return at[axis]; }
};
template <class... Index> point(Index...) -> point<sizeof...(Index)>;

/// The extent of each axis.
template <int Rank> struct shape {
  index_t at[Rank > 0 ? Rank : 1] = {};

  constexpr shape() = default;
  template <std::integral... Extent>
    requires(sizeof...(Extent) == Rank && Rank > 0)
  constexpr explicit(Rank == 1) shape(Extent... extent)
      : at{static_cast<index_t>(extent)...} {}

  constexpr index_t operator[](int axis) const { return at[axis]; }
  constexpr index_t size() const { return product(axes()); }
  constexpr bool operator==(const shape &other) const {
    return equal(other, axes());
  }

private:
  using axes = std::make_integer_sequence<int, Rank>;
  template <int... Axis>
  constexpr index_t product(std::integer_sequence<int, Axis...>) const {
    return (at[Axis] * ... * 1);
  }
  template <int... Axis>
  constexpr bool equal(const shape &other,
                       std::integer_sequence<int, Axis...>) const {
    return ((at[Axis] == other.at[Axis]) && ...);
  }
};
template <class... Extent> shape(Extent...) -> shape<sizeof...(Extent)>;

} // namespace cuke

namespace cuke_detail {

using cuke::index_t;
using cuke::point;
using cuke::shape;

template <int... Axis> using axis_list = std::integer_sequence<int, Axis...>;
template <int Rank> using axes = std::make_integer_sequence<int, Rank>;

/// `Axis` counted from the front.
template <int Axis, int Rank> constexpr int checked_axis() {
  static_assert(-Rank <= Axis && Axis < Rank,
                "cuke: the tensor has no such axis");
  return Axis < -Rank || Axis >= Rank ? 0 : Axis < 0 ? Axis + Rank : Axis;
}
template <int Axis, int Rank>
inline constexpr int axis_of = checked_axis<Axis, Rank>();

/// `Count` neighbouring entries of a point or a shape.
template <int First, int Count, template <int> class List, int Rank>
constexpr List<Count> part(const List<Rank> &list) {
  return [&]<int... K>(axis_list<K...>) {
    return List<Count>(list.at[First + K]...);
  }(axes<Count>());
}

template <template <int> class List, int Front, int Back>
constexpr List<Front + Back> joined(const List<Front> &front,
                                    const List<Back> &back) {
  return [&]<int... F, int... B>(axis_list<F...>, axis_list<B...>) {
    return List<Front + Back>(front.at[F]..., back.at[B]...);
  }(axes<Front>(), axes<Back>());
}

template <int Axis, template <int> class List, int Rank>
constexpr List<Rank - 1> without(const List<Rank> &list) {
  return [&]<int... K>(axis_list<K...>) {
    return List<Rank - 1>(list.at[K < Axis ? K : K + 1]...);
  }(axes<Rank - 1>());
}

template <int Axis, template <int> class List, int Rank>
constexpr List<Rank + 1> inserted(const List<Rank> &list, index_t entry) {
  return [&]<int... K>(axis_list<K...>) {
    return List<Rank + 1>(
        (K == Axis ? entry : list.at[K < Axis || K == 0 ? K : K - 1])...);
  }(axes<Rank + 1>());
}

template <int Axis, class List>
constexpr List replaced(List list, index_t entry) {
  list.at[Axis] = entry;
  return list;
}

/// Calls `body` with the entries of `at` after the leading arguments.
template <int Rank, class Body, class... Leading>
constexpr decltype(auto) spread(const point<Rank> &at, Body &&body,
                                Leading &&...leading) {
  return [&]<int... K>(axis_list<K...>) -> decltype(auto) {
    return body(std::forward<Leading>(leading)..., index_t{at.at[K]}...);
  }(axes<Rank>());
}

/// How many points of `extents` come before `at`.
template <int Rank>
constexpr index_t position(const point<Rank> &at, const shape<Rank> &extents) {
  return [&]<int... K>(axis_list<K...>) {
    index_t flat = 0;
    ((flat = flat * extents.at[K] + at.at[K]), ...);
    return flat;
  }(axes<Rank>());
}

/// Visits each point of `extents`, last axis fastest.
template <int Rank, class Body, class... Index>
void for_each(const shape<Rank> &extents, const Body &body, Index... outer) {
  if constexpr (sizeof...(Index) == Rank) {
    body(point<Rank>(outer...));
  } else {
    const index_t count = extents.at[sizeof...(Index)];
    for (index_t i = 0; i < count; ++i)
      cuke_detail::for_each(extents, body, outer..., i);
  }
}

} // namespace cuke_detail

#endif
