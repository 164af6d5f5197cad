/// The same elements in another order or shape. Each gives a view of a view or
/// of a named tensor, and otherwise a tensor.
#ifndef CUKE_TENSOR_ARRANGE_H
#define CUKE_TENSOR_ARRANGE_H

#include "map.h"

namespace cuke_detail {

/// `change` makes one `strided` of another.
template <class A, class Change> auto rearranged(A &&a, const Change &change) {
  using Plain = std::remove_cvref_t<A>;
  if constexpr (is_view<Plain>) {
    return cuke_detail::view_of(change(access::open(a)));
  } else if constexpr (!is_tensor<Plain>) {
    return cuke_detail::rearranged(cuke::copy(a), change);
  } else if constexpr (std::is_lvalue_reference_v<A>) {
    return cuke_detail::rearranged(cuke::view(a), change);
  } else {
    return copy_as<element_of<A>>(change(cuke_detail::read(a)));
  }
}

/// `wanted`, with an extent of -1 worked out.
template <int From, int To>
shape<To> fitted(const shape<From> &from, const shape<To> &wanted) {
  return [&]<int... K>(axis_list<K...>) {
    const index_t size = from.size();
    index_t known = 1;
    bool too_large = false;
    const auto include = [&](index_t extent) {
      too_large |= primitive::product_overflows(known, extent);
      known = primitive::times(known, extent);
    };
    (include(wanted.at[K] == -1 ? 1 : wanted.at[K]), ...);
    const int unknown = (int(wanted.at[K] == -1) + ...);
    if (too_large || (int(wanted.at[K] < -1) | ...) || unknown > 1 ||
        (unknown ? known == 0 || size % known != 0 : known != size))
      primitive::fail(error::invalid_argument, "reshape",
                      "the shape @ cannot become @", from, wanted);
    return cuke_detail::not_negative(
        shape<To>((wanted.at[K] == -1 ? size / known : wanted.at[K])...));
  }(axes<To>());
}

/// The element at `at` of readers laid end to end along `Axis`.
template <class T, int Axis, int Rank, class First, class... More>
T element_among(point<Rank> at, const First &first, const More &...more) {
  if constexpr (sizeof...(More) > 0)
    if (at.at[Axis] >= first.extents.at[Axis]) {
      at.at[Axis] -= first.extents.at[Axis];
      return element_among<T, Axis>(at, more...);
    }
  return static_cast<T>(first.at(at));
}

} // namespace cuke_detail

namespace cuke {

/// Axis k of the result is the kth of `Axes`. Without any, the order reverses.
template <int... Axes, cuke_detail::array A> auto transpose(A &&a) {
  using namespace cuke_detail;
  constexpr int rank = rank_of<A>;
  if constexpr (sizeof...(Axes) == 0) {
    return [&]<int... K>(axis_list<K...>) {
      return cuke::transpose<rank - 1 - K...>(std::forward<A>(a));
    }(axes<rank>());
  } else {
    static_assert(sizeof...(Axes) == rank &&
                      ((1 << axis_of<Axes, rank>) | ...) == (1 << rank) - 1,
                  "cuke: transpose must name each axis once");
    return cuke_detail::rearranged(
        std::forward<A>(a), []<class T>(const strided<T, rank> &from) {
          return strided<T, sizeof...(Axes)>{
              from.first,
              shape<sizeof...(Axes)>(from.extents.at[axis_of<Axes, rank>]...),
              {from.strides.at[axis_of<Axes, rank>]...}};
        });
  }
}

/// Repeats `a` along new leading axes, and along those of extent 1.
template <cuke_detail::array A, int Rank>
auto broadcast_to(A &&a, const shape<Rank> &wanted) {
  using namespace cuke_detail;
  constexpr int rank = rank_of<A>;
  const shape<Rank> extents = checked_shape("broadcast_to", wanted);
  cuke_detail::check_stretch("broadcast_to", a.shape(), extents);
  return cuke_detail::rearranged(
      std::forward<A>(a), [&]<class T>(const strided<T, rank> &from) {
        strided<const T, Rank> to{from.first, extents, {}};
        [&]<int... K>(axis_list<K...>) {
          ((to.strides.at[Rank - rank + K] =
                from.strides.at[K] * index_t{from.extents.at[K] != 1}),
           ...);
        }(axes<rank>());
        return to;
      });
}

/// One extent may be -1, for what is left. A view may have gaps, so it is
/// copied; to avoid that, make a new view of its memory.
template <cuke_detail::array A, int Rank>
auto reshape(A &&a, const shape<Rank> &wanted) {
  using namespace cuke_detail;
  if constexpr (is_tensor<A>) {
    const shape<Rank> extents = cuke_detail::fitted(a.shape(), wanted);
    return access::make<tensor<element_of<A>, Rank>>(extents, access::take(a));
  } else if constexpr (is_tensor<std::remove_cvref_t<A>> &&
                       std::is_lvalue_reference_v<A>) {
    return view(a.data(), cuke_detail::fitted(a.shape(), wanted));
  } else {
    return cuke::reshape(cuke::copy(a), wanted);
  }
}
template <cuke_detail::array A, std::integral... Extent>
auto reshape(A &&a, Extent... extent) {
  return cuke::reshape(std::forward<A>(a), shape<sizeof...(Extent)>(extent...));
}

template <cuke_detail::array A> auto flatten(A &&a) {
  const index_t size = a.size();
  return cuke::reshape(std::forward<A>(a), size);
}

template <int Axis = 0, cuke_detail::array A, cuke_detail::array... More>
auto concatenate(const A &a, const More &...more) {
  using namespace cuke_detail;
  constexpr bool fits = ((More::rank == A::rank) && ...);
  static_assert(fits, "cuke: concatenate takes tensors of one rank");
  using T = std::common_type_t<element_of<A>, element_of<More>...>;
  constexpr int axis = axis_of<Axis, A::rank>;
  if constexpr (fits)
    return [](const auto &first, const auto &...later) {
      shape<A::rank> extents = first.extents;
      (
          [&] {
            if (!(without<axis>(later.extents) == without<axis>(extents)))
              primitive::fail(
                  error::invalid_argument, "concatenate",
                  "the shapes @ and @ differ on an axis other than #",
                  first.extents, later.extents, index_t{axis});
            extents.at[axis] += later.extents.at[axis];
          }(),
          ...);
      return cuke_detail::build(
          cuke_detail::not_negative(extents), [&](const point<A::rank> &at) {
            return element_among<T, axis>(at, first, later...);
          });
    }(cuke_detail::read(a), cuke_detail::read(more)...);
}

} // namespace cuke

#endif
