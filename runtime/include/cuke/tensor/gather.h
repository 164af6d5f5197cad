/// Selects slices of a tensor by a tensor of indices, or by a mask.
#ifndef CUKE_TENSOR_GATHER_H
#define CUKE_TENSOR_GATHER_H

#include "slice.h"

namespace cuke_detail {

/// Throws for the first of `indices` that is not from `low` up to `extent`.
template <class Reader>
void check_indices(const char *operation, const Reader &indices, index_t low,
                   index_t extent) {
  using I = read_by<Reader>;
  static_assert(std::integral<I>, "cuke: indices must be integers");
  constexpr index_t nowhere = __PTRDIFF_MAX__;
  if constexpr (std::is_unsigned_v<I>)
    low = 0;
  index_t first = nowhere, found = 0;
  cuke_detail::for_each(indices.extents, [&](const point<Reader::rank> &at) {
    const auto index = static_cast<index_t>(indices.at(at));
    const index_t place = index < low || index >= extent
                              ? cuke_detail::position(at, indices.extents)
                              : nowhere;
    if (place < first) {
      first = place;
      found = index;
    }
  });
  if (first != nowhere)
    primitive::fail(error::out_of_range, operation,
                    "the index # at position # of the shape @ is out of range "
                    "for an axis of extent #",
                    found, first, indices.extents, extent);
}

/// The axes of `indices` take the place of `Axis`.
template <class T, int Axis, class Reader, class Indices>
auto gather_unchecked(const Reader &source, const Indices &indices) {
  constexpr int middle = Indices::rank, back = Reader::rank - Axis - 1;
  const auto extents =
      joined(joined(part<0, Axis>(source.extents), indices.extents),
             part<Axis + 1, back>(source.extents));
  return cuke_detail::build(extents, [&](const auto &at) -> T {
    const auto given = indices.at(part<Axis, middle>(at));
    auto index = static_cast<index_t>(given);
    if constexpr (std::is_signed_v<decltype(given)>)
      index = wrapped(index, source.extents.at[Axis]);
    return source.at(inserted<Axis>(
        joined(part<0, Axis>(at), part<Axis + middle, back>(at)), index));
  });
}

/// A tensor as one axis, since only a flat filter runs on threads.
template <class A> auto read_flat(const A &a) {
  const auto reader = cuke_detail::read(a);
  if constexpr (is_tensor<A> && A::rank > 1)
    return strided<const element_of<A>, 1>{
        reader.first, cuke_detail::not_negative(shape<1>(a.size())), 1};
  else
    return reader;
}

/// Of the points of `extents`, what `element` gives for those that `wanted`
/// takes.
template <class T, int Rank, class Wanted, class Element>
auto compact(const shape<Rank> &extents, const Wanted &wanted,
             const Element &element) {
  auto room = access::make<cuke::tensor<T, 1>>(shape<1>(extents.size()));
  const auto out = access::open(room);
  index_t count = 0;
  cuke_detail::for_each(extents, [&](const point<Rank> &at) {
    if (wanted(at))
      ::new (&out.at(count++)) T(element(at));
  });
  return access::make<cuke::tensor<T, 1>>(shape<1>(primitive::most(count, 0)),
                                          access::take(room));
}

template <int Axis, int Rank, int MaskRank>
void check_mask(const char *operation, const shape<Rank> &extents,
                const shape<MaskRank> &mask) {
  static_assert(MaskRank == 1 || (MaskRank == Rank && Axis == 0),
                "cuke: a mask has one axis, or as many as the tensor");
  if (!(mask == part<Axis, MaskRank>(extents)))
    primitive::fail(error::invalid_argument, operation,
                    "a mask of the shape @ does not fit the shape @", mask,
                    extents);
}

template <class T, int Axis, class Reader, class Mask>
auto compress(const char *operation, const Reader &source, const Mask &mask) {
  check_mask<Axis>(operation, source.extents, mask.extents);
  const auto wanted = [&](const auto &at) { return bool(mask.at(at)); };
  if constexpr (Mask::rank == Reader::rank) {
    return compact<T>(source.extents, wanted,
                      [&](const auto &at) -> T { return source.at(at); });
  } else {
    const auto kept =
        compact<std::size_t>(mask.extents, wanted, [](const point<1> &at) {
          return std::size_t(at[0]);
        });
    return gather_unchecked<T, Axis>(source, cuke_detail::read(kept));
  }
}

/// `source[selector]`, along `Axis`.
template <int Axis, class A, class Selector>
auto select(const char *operation, const A &a, const Selector &selector) {
  const auto source = cuke_detail::read(a);
  const auto indices = cuke_detail::read(selector);
  if constexpr (std::same_as<element_of<Selector>, bool>) {
    if constexpr (is_tensor<A> && is_tensor<Selector> && Axis == 0 &&
                  A::rank == Selector::rank) {
      check_mask<0>(operation, source.extents, indices.extents);
      return compress<element_of<A>, 0>(operation, cuke_detail::read_flat(a),
                                        cuke_detail::read_flat(selector));
    } else {
      return compress<element_of<A>, Axis>(operation, source, indices);
    }
  } else {
    const index_t extent = source.extents.at[Axis];
    cuke_detail::check_indices(operation, indices, -extent, extent);
    return gather_unchecked<element_of<A>, Axis>(source, indices);
  }
}

} // namespace cuke_detail

#endif
