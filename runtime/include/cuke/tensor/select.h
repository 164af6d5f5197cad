/// Operators whose results depend on indices or masks in their size or order.
#ifndef CUKE_TENSOR_SELECT_H
#define CUKE_TENSOR_SELECT_H

#include "reduce.h"

namespace cuke {

/// `a[selector]` along any axis, for indices or a mask.
template <int Axis = 0, cuke_detail::array A, cuke_detail::array Selector>
auto take(const A &a, const Selector &selector) {
  return cuke_detail::select<cuke_detail::axis_of<Axis, A::rank>>("take", a,
                                                                  selector);
}

/// The elements for which `wanted` holds, in order, along one axis.
template <cuke_detail::array A, class Predicate>
auto filter(const A &a, Predicate wanted) {
  using T = typename A::value_type;
  static_assert(std::is_invocable_v<Predicate &, const T &>,
                "cuke: filter's function takes one element");
  const auto reader = cuke_detail::read_flat(a);
  const auto element = [&](const auto &at) -> T { return reader.at(at); };
  return cuke_detail::compact<T>(
      reader.extents,
      [&](const auto &at) {
        const T x = element(at);
        return bool(wanted(x));
      },
      element);
}

/// The positions, in row-major order, of the elements that are not zero.
template <cuke_detail::array A> tensor<index_t, 1> nonzero(const A &a) {
  const auto reader = cuke_detail::read_flat(a);
  return cuke_detail::compact<index_t>(
      reader.extents, [&](const auto &at) { return bool(reader.at(at)); },
      [&](const auto &at) {
        return cuke_detail::position(at, reader.extents);
      });
}

/// As `map_axis`, for the slices at which `mask` is not zero.
template <int Axis = 0, cuke_detail::array A, cuke_detail::array Mask, class F>
auto map_if(const A &a, const Mask &mask, F f) {
  using namespace cuke_detail;
  static_assert(Mask::rank == 1, "cuke: map_if's mask has one axis");
  return cuke::map_axis<Axis>(
      compress<element_of<A>, axis_of<Axis, A::rank>>(
          "map_if", cuke_detail::read(a), cuke_detail::read(mask)),
      f);
}

/// Pieces laid end to end. Piece i reaches from `bounds[i]` up to
/// `bounds[i + 1]`, and its element k is `f(i, k)`.
template <cuke_detail::array Bounds, class F>
auto concat_map(const Bounds &bounds, F f) {
  using namespace cuke_detail;
  static_assert(Bounds::rank == 1 && std::integral<element_of<Bounds>>,
                "cuke: concat_map's bounds are integers along one axis");
  const auto reader = cuke_detail::read(bounds);
  const auto bound = [&](index_t i) { return index_t(reader.at(i)); };
  const index_t pieces = reader.extents.at[0] - 1;
  index_t fault = pieces;
  for (index_t i = 0; i < pieces; ++i)
    fault = primitive::least(fault, bound(i + 1) < bound(i) ? i : pieces);
  if (pieces < 0 || bound(0) != 0)
    primitive::fail(error::invalid_argument, "concat_map",
                    "the bounds, of the shape @, do not start with 0",
                    reader.extents);
  if (fault != pieces)
    primitive::fail(error::invalid_argument, "concat_map",
                    "the bounds fall from # to # after position #",
                    bound(fault), bound(fault + 1), fault);

  using T = std::remove_cvref_t<decltype(f(pieces, pieces))>;
  auto result = access::make<tensor<T, 1>>(
      cuke_detail::not_negative(shape<1>(bound(pieces))));
  const auto out = access::open(result);
  for (index_t i = 0; i < pieces; ++i) {
    const index_t first = bound(i), length = bound(i + 1) - first;
    for (index_t k = 0; k < length; ++k)
      ::new (&out.at(first + k)) T(f(index_t{i}, index_t{k}));
  }
  return result;
}

/// Folds each slice `a[i]` into bin `keys[i]`, in order. Bins begin as `start`.
template <cuke_detail::array A, cuke_detail::array Keys, class T, class Op>
auto scatter_reduce(const A &a, const Keys &keys, std::integral auto bins,
                    const T &start, Op op) {
  using namespace cuke_detail;
  static_assert(Keys::rank == 1, "cuke: the keys have one axis");
  const auto items = cuke_detail::read(a);
  const auto key = cuke_detail::read(keys);
  if (key.extents.at[0] != items.extents.at[0])
    primitive::fail(error::invalid_argument, "scatter_reduce",
                    "keys of the shape @ do not fit the shape @", key.extents,
                    items.extents);
  const auto extents = cuke_detail::checked_shape(
      "scatter_reduce", replaced<0>(items.extents, index_t(bins)));
  cuke_detail::check_indices("scatter_reduce", key, 0, extents.at[0]);

  using Total = start_type<T, element_of<A>>;
  tensor<Total, A::rank> result(extents, static_cast<Total>(start));
  const auto out = access::open(result);
  cuke_detail::for_each(items.extents, [&](const point<A::rank> &at) {
    Total &bin = out.at(replaced<0>(at, index_t(key.at(at[0]))));
    bin = static_cast<Total>(op(bin, element_of<A>(items.at(at))));
  });
  return result;
}

template <cuke_detail::array A, cuke_detail::array Keys>
auto sum_by_key(const A &a, const Keys &keys, std::integral auto bins) {
  return cuke::scatter_reduce(a, keys, bins,
                              cuke_detail::total_of<typename A::value_type>(),
                              cuke_detail::plus);
}

/// A bin with no item holds the type's highest value, or infinity.
template <cuke_detail::array A, cuke_detail::array Keys>
auto min_by_key(const A &a, const Keys &keys, std::integral auto bins) {
  using T = typename A::value_type;
  return cuke::scatter_reduce(
      a, keys, bins, cuke_detail::highest<T>(),
      [](T bin, T x) { return x < bin || cuke_detail::is_nan(x) ? x : bin; });
}

template <cuke_detail::array A, cuke_detail::array Keys>
auto max_by_key(const A &a, const Keys &keys, std::integral auto bins) {
  using T = typename A::value_type;
  return cuke::scatter_reduce(
      a, keys, bins, cuke_detail::lowest<T>(),
      [](T bin, T x) { return bin < x || cuke_detail::is_nan(x) ? x : bin; });
}

} // namespace cuke

#endif
