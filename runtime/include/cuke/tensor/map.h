/// Operators that call a function for each element, or for each slice.
#ifndef CUKE_TENSOR_MAP_H
#define CUKE_TENSOR_MAP_H

#include "tensor.h"

#include <tuple>

namespace cuke_detail {

/// Broadcasts the readers, and gives `element(point, their elements...)`.
template <class Element, class... Reader>
auto zip_with(const char *operation, const Element &element,
              const Reader &...reader) {
  const auto extents = cuke_detail::common_shape(operation, reader.extents...);
  return cuke_detail::build(extents, [&](const auto &at) {
    return element(at, cuke_detail::stretched_at(reader, extents, at)...);
  });
}

/// Calls `body` with the last argument first.
template <class Body, class... Argument>
auto function_first(const Body &body, Argument &...argument) {
  const std::tuple<Argument &...> all(argument...);
  return [&]<int... K>(axis_list<K...>) {
    return body(std::get<sizeof...(K)>(all), std::get<K>(all)...);
  }(axes<int(sizeof...(Argument)) - 1>());
}

template <class F, class... A> auto map(F &f, const A &...a) {
  static_assert(std::is_invocable_v<F &, const element_of<A> &...>,
                "cuke: map's function takes one element of each operand");
  return cuke_detail::zip_with(
      "map", [&](const auto &, const element_of<A> &...x) { return f(x...); },
      cuke_detail::read(a)...);
}

/// The slice at `index` along `Axis`, for the user's function.
template <int Axis, class T, int Rank>
auto slice_at(const strided<T, Rank> &whole, index_t index) {
  const T *first = whole.first + index * whole.strides.at[Axis];
  if constexpr (Rank == 1)
    return *first;
  else
    return cuke_detail::view_of(strided<const T, Rank - 1>{
        first, without<Axis>(whole.extents), without<Axis>(whole.strides)});
}

/// Stacks what `item` gives for each index below `count`.
template <class Item>
auto stack(const char *operation, index_t count, const Item &item) {
  using Result = decltype(item(count));
  if constexpr (!array<Result>) {
    return cuke_detail::build(shape<1>(count),
                              [&](const point<1> &at) { return item(at[0]); });
  } else {
    using T = element_of<Result>;
    constexpr int rank = rank_of<Result>;
    shape<rank> each;
    if (count > 0) // A kernel computes no more of this than its shape.
      each = item(0).shape();
    each = cuke_detail::not_negative(each);
    auto result =
        access::make<cuke::tensor<T, rank + 1>>(inserted<0>(each, count));
    const auto out = access::open(result);
    for (index_t i = 0; i < count; ++i) {
      const Result made = item(i);
      const auto row = cuke_detail::read(made);
      if (!(row.extents == each))
        primitive::fail(error::invalid_argument, operation,
                        "the function gave the shapes @ and @", each,
                        row.extents);
      cuke_detail::for_each(each, [&](const point<rank> &at) {
        ::new (&out.at(inserted<0>(at, i))) T(row.at(at));
      });
    }
    return result;
  }
}

template <int Axis, class F, class First, class... More>
auto map_axis(F &f, const First &first, const More &...more) {
  constexpr int axis = axis_of<Axis, First::rank>;
  const index_t count = first.extents.at[axis];
  (
      [&] {
        if (more.extents.at[axis_of<Axis, More::rank>] != count)
          primitive::fail(error::invalid_argument, "map_axis",
                          "the shapes @ and @ differ along axis #",
                          first.extents, more.extents, index_t{Axis});
      }(),
      ...);
  return cuke_detail::stack("map_axis", count, [&](index_t i) {
    return f(slice_at<axis>(first, i),
             slice_at<axis_of<Axis, More::rank>>(more, i)...);
  });
}

} // namespace cuke_detail

namespace cuke {

/// The tensor whose element at (i, j, ...) is `f(i, j, ...)`.
template <int Rank, class F> auto generate(const shape<Rank> &extents, F f) {
  constexpr bool fits = []<int... K>(cuke_detail::axis_list<K...>) {
    return std::is_invocable_v<F &, decltype(index_t{K})...>;
  }(cuke_detail::axes<Rank>());
  static_assert(fits,
                "cuke: generate's function takes one index for each axis");
  if constexpr (fits)
    return cuke_detail::build(
        cuke_detail::checked_shape("generate", extents),
        [&](const point<Rank> &at) { return cuke_detail::spread(at, f); });
}

template <class T, int Rank>
tensor<T, Rank> full(const shape<Rank> &extents, const T &value) {
  return tensor<T, Rank>(extents, value);
}

/// 0, 1, ... below `count`.
template <class T = index_t> tensor<T, 1> arange(std::integral auto count) {
  return cuke_detail::build(
      cuke_detail::not_negative(shape<1>(count)),
      [](const point<1> &at) { return static_cast<T>(at[0]); });
}

/// `map(a, b, ..., f)`: `f` of the elements of the operands, once broadcast.
template <cuke_detail::array A, class... MoreThenFunction>
auto map(const A &a, MoreThenFunction &&...more) {
  return cuke_detail::function_first(
      [](auto &f, const auto &...operand) {
        return cuke_detail::map(f, operand...);
      },
      a, more...);
}

/// As `map`, with the indices after the elements.
template <cuke_detail::array A, class... MoreThenFunction>
auto map_with_index(const A &a, MoreThenFunction &&...more) {
  return cuke_detail::function_first(
      []<class... B>(auto &f, const B &...operand) {
        return cuke_detail::zip_with(
            "map_with_index",
            [&](const auto &at, const cuke_detail::element_of<B> &...x) {
              return cuke_detail::spread(at, f, x...);
            },
            cuke_detail::read(operand)...);
      },
      a, more...);
}

/// `map_axis(a, b, ..., f)`: `f` of the operands' slices at each index along
/// `Axis`, stacked along axis 0. An `f` that gives a tensor is called once
/// more, first, for its shape.
template <int Axis = 0, cuke_detail::array A, class... MoreThenFunction>
auto map_axis(const A &a, MoreThenFunction &&...more) {
  return cuke_detail::function_first(
      [](auto &f, const auto &...operand) {
        return cuke_detail::map_axis<Axis>(f, cuke_detail::read(operand)...);
      },
      a, more...);
}

/// A tensor of `std::tuple`.
template <cuke_detail::array... A> auto zip(const A &...a) {
  return cuke_detail::zip_with(
      "zip",
      [](const auto &, const cuke_detail::element_of<A> &...x) {
        return std::tuple<cuke_detail::element_of<A>...>(x...);
      },
      cuke_detail::read(a)...);
}

template <class T, cuke_detail::array A> auto cast(const A &a) {
  return cuke_detail::copy_as<T>(cuke_detail::read(a));
}

/// A tensor with the elements of `a`.
template <cuke_detail::array A> auto copy(const A &a) {
  return cuke::cast<typename A::value_type>(a);
}

} // namespace cuke

#endif
