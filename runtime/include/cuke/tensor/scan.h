/// Running totals along an axis.
#ifndef CUKE_TENSOR_SCAN_H
#define CUKE_TENSOR_SCAN_H

#include "reduce.h"

namespace cuke_detail {

/// Stores, for `count` indices from `first`, the fold of `total` and what `in`
/// gives up to there.
template <class T, class In, class Out, class Op>
void scan_run(index_t first, index_t count, T total, const In &in,
              const Out &out, Op &op) {
  for (index_t k = 0; k < count; ++k) {
    total = static_cast<T>(op(total, in(first + k)));
    ::new (&out(first + k)) T(total);
  }
}

/// The same from 0, in chunks whose starts are found first.
template <class T, class In, class Out, class Op>
void scan_in_chunks(index_t count, T total, const In &in, const Out &out,
                    Op &op) {
  auto totals = cuke_detail::fold_chunks(
      computed{shape<1>(count), [&](const point<1> &at) { return in(at[0]); }},
      op);
  const auto starts = access::open(totals);
  for (index_t chunk = 0; chunk < starts.extents.at[0]; ++chunk)
    total = static_cast<T>(op(total, std::exchange(starts.at(chunk), total)));
  for (index_t chunk = 0; chunk < starts.extents.at[0]; ++chunk) {
    const index_t first = chunk * chunk_length;
    cuke_detail::scan_run(first, primitive::least(count - first, chunk_length),
                          starts.at(chunk), in, out, op);
  }
}

/// Each line of the result begins with `start(its first element's reader)`,
/// and goes on with the elements from `Skip`. It is `length` long.
template <class T, int Axis, int Skip, class Reader, class Start, class Op>
auto scan(const Reader &reader, index_t length, const Start &start, Op &op) {
  constexpr int rank = Reader::rank;
  auto result = access::make<cuke::tensor<T, rank>>(
      replaced<Axis>(reader.extents, length));
  const auto to = access::open(result);
  if (length > 0)
    cuke_detail::for_each(
        without<Axis>(reader.extents), [&](const point<rank - 1> &line) {
          const auto in = [&](index_t k) {
            return static_cast<T>(reader.at(inserted<Axis>(line, k + Skip)));
          };
          const auto out = [&](index_t k) -> T & {
            return to.at(inserted<Axis>(line, k + 1));
          };
          const T first = start(in);
          ::new (&out(-1)) T(first);
          if constexpr (rank == 1)
            if (primitive::regroups())
              return scan_in_chunks(length - 1, first, in, out, op);
          cuke_detail::scan_run(0, length - 1, first, in, out, op);
        });
  return result;
}

/// A mask counts.
template <class A>
using running_of = std::conditional_t<std::same_as<element_of<A>, bool>,
                                      index_t, element_of<A>>;

template <int Axis, class A, class Op>
auto scan_from(const A &a, index_t extra, const running_of<A> &start, Op &op) {
  constexpr int axis = axis_of<Axis, A::rank>;
  return scan<running_of<A>, axis, 0>(
      cuke_detail::read(a), a.extent(axis) + extra,
      [&](const auto &) { return start; }, op);
}

} // namespace cuke_detail

namespace cuke {

/// Element k along `Axis` is the fold of those up to k. `op` must be
/// associative.
template <int Axis = 0, cuke_detail::array A,
          class Op = decltype(cuke_detail::plus)>
auto inclusive_scan(const A &a, Op op = {}) {
  constexpr int axis = cuke_detail::axis_of<Axis, A::rank>;
  return cuke_detail::scan<cuke_detail::running_of<A>, axis, 1>(
      cuke_detail::read(a), a.extent(axis),
      [](const auto &in) { return in(-1); }, op);
}

/// Element k is the fold of `start` and those before k.
template <int Axis = 0, cuke_detail::array A,
          class Op = decltype(cuke_detail::plus)>
auto exclusive_scan(const A &a, const cuke_detail::running_of<A> &start = {},
                    Op op = {}) {
  return cuke_detail::scan_from<Axis>(a, 0, start, op);
}

/// The exclusive sums and then the total: where pieces of these lengths begin
/// and end.
template <int Axis = 0, cuke_detail::array A> auto offsets(const A &lengths) {
  return cuke_detail::scan_from<Axis>(lengths, 1, {}, cuke_detail::plus);
}

} // namespace cuke

#endif
