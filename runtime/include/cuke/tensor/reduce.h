/// Reductions. Each takes the axes to remove as template arguments; with none
/// it removes them all and gives a scalar.
#ifndef CUKE_TENSOR_REDUCE_H
#define CUKE_TENSOR_REDUCE_H

#include "map.h"
#include "numbers.h"

namespace cuke {

/// As a last argument, leaves the reduced axes in place with extent 1.
inline constexpr struct keep_dims_t {
} keep_dims;

} // namespace cuke

namespace cuke_detail {

template <class... Option>
concept reduction_options =
    sizeof...(Option) <= 1 && (std::same_as<Option, cuke::keep_dims_t> && ...);

/// The axes of a reader, as those that are reduced and those that remain.
template <int Rank, int... Axes> struct axis_split {
  static constexpr unsigned mask =
      sizeof...(Axes) == 0 ? (1U << Rank) - 1
                           : (0U | ... | (1U << axis_of<Axes, Rank>));
  static constexpr int inner = __builtin_popcount(mask), outer = Rank - inner;
  static_assert(sizeof...(Axes) == 0 || inner == sizeof...(Axes),
                "cuke: an axis is named twice");

  static constexpr bool reduces(int axis) { return mask >> axis & 1; }
  /// The place of `axis` among those of its kind.
  static constexpr int place(int axis) {
    const int before = __builtin_popcount(mask & ((1U << axis) - 1));
    return reduces(axis) ? before : axis - before;
  }

  /// The axis that has `place` among those of one kind.
  static constexpr int axis_at(bool reduced, int wanted) {
    int axis = 0;
    while (reduces(axis) != reduced || place(axis) != wanted)
      ++axis;
    return axis;
  }

  template <bool Reduced, template <int> class List>
  static auto only(const List<Rank> &whole) {
    constexpr int count = Reduced ? inner : outer;
    return [&]<int... K>(axis_list<K...>) {
      return List<count>(whole.at[axis_at(Reduced, K)]...);
    }(axes<count>());
  }
  template <template <int> class List>
  static List<Rank> merged(const List<outer> &kept, const List<inner> &gone) {
    const List<Rank> both = joined(kept, gone);
    return [&]<int... K>(axis_list<K...>) {
      return List<Rank>(both.at[reduces(K) * outer + place(K)]...);
    }(axes<Rank>());
  }
};

/// A reader whose elements a function gives.
template <int Rank, class Element> struct computed {
  static constexpr int rank = Rank;
  shape<Rank> extents;
  Element at;
};
template <int Rank, class Element>
computed(shape<Rank>, Element) -> computed<Rank, Element>;

/// Gives `fold` a reader of the elements behind each of the result's. With an
/// `operation`, throws if there are none.
template <bool Keep, int... Axes, class A, class Fold>
auto reduce_axes(const A &a, const Fold &fold,
                 const char *operation = nullptr) {
  using split = axis_split<A::rank, Axes...>;
  const auto reader = cuke_detail::read(a);
  const auto outer = split::template only<false>(reader.extents);
  const auto inner = split::template only<true>(reader.extents);
  if (operation && inner.size() == 0)
    primitive::fail(error::invalid_argument, operation,
                    "there is no element to take, in the shape @",
                    reader.extents);
  const auto folded = [&](const point<split::outer> &kept) {
    return fold(
        computed{inner, [&](const point<split::inner> &gone) -> element_of<A> {
                   return reader.at(split::merged(kept, gone));
                 }});
  };
  if constexpr (Keep) {
    const auto ones = []<int... K>(axis_list<K...>) {
      return shape<split::inner>((K * 0 + 1)...);
    }(axes<split::inner>());
    return cuke_detail::build(split::merged(outer, ones),
                              [&](const point<A::rank> &at) {
                                return folded(split::template only<false>(at));
                              });
  } else {
    return cuke_detail::build(outer, folded);
  }
}

template <class Reader, class T, class Op>
T fold_left(const Reader &reader, T total, Op &op) {
  cuke_detail::for_each(reader.extents, [&](const point<Reader::rank> &at) {
    total = static_cast<T>(op(total, reader.at(at)));
  });
  return total;
}

inline constexpr auto itself = [](const auto &x) { return x; };
inline constexpr auto plus = [](const auto &a, const auto &b) { return a + b; };
inline constexpr auto multiply = []<class T>(const T &product, const auto &x) {
  return product * static_cast<T>(x);
};
inline constexpr auto either = [](bool a, bool b) { return a | b; };
inline constexpr auto both = [](bool a, bool b) { return a & b; };

/// The sum of `term` of each element. Added from left to right, floats would
/// soon stop growing, so there they are added as doubles.
template <class T, class Reader, class Term>
T add_up(const Reader &reader, const Term &term) {
  const auto add = [&]<class Total>(const Total &total, const auto &x) {
    return total + static_cast<Total>(term(x));
  };
  if constexpr (std::same_as<T, float>)
    return primitive::may_regroup()
               ? cuke_detail::fold_left(reader, 0.0F, add)
               : static_cast<T>(cuke_detail::fold_left(reader, 0.0, add));
  else
    return cuke_detail::fold_left(reader, T(), add);
}

/// A start of 0 does not make a total of floats an integer.
template <class Start, class T>
using start_type = typename std::conditional_t<number<Start> && number<T>,
                                               std::common_type<Start, T>,
                                               std::type_identity<Start>>::type;

inline constexpr index_t chunk_length = 1024;

/// Folds each chunk of a reader of one axis.
template <class Reader, class Op> auto fold_chunks(const Reader &in, Op &op) {
  const index_t count = in.extents.at[0];
  return cuke_detail::build(shape<1>((count + chunk_length - 1) / chunk_length),
                            [&](const point<1> &chunk) {
                              const index_t first = chunk[0] * chunk_length;
                              const index_t length =
                                  primitive::least(count - first, chunk_length);
                              return cuke_detail::fold_left(
                                  computed{shape<1>(length - 1),
                                           [&](const point<1> &at) {
                                             return in.at(first + 1 + at[0]);
                                           }},
                                  in.at(first), op);
                            });
}

/// Folds in parts that keep their order, so `op` need not commute.
template <class Reader, class T, class Op>
T fold_in_parts(const Reader &in, const T &start, Op &op) {
  constexpr int last = Reader::rank - 1;
  if constexpr (last == 0) {
    const auto parts = cuke_detail::fold_chunks(in, op);
    return cuke_detail::fold_left(cuke_detail::read(parts), start, op);
  } else {
    const index_t length = in.extents.at[last];
    if (length == 0)
      return start;
    const auto rows = cuke_detail::build(
        without<last>(in.extents), [&](const point<last> &row) {
          return cuke_detail::fold_left(
              computed{shape<1>(length - 1),
                       [&](const point<1> &at) {
                         return in.at(inserted<last>(row, at[0] + 1));
                       }},
              in.at(inserted<last>(row, 0)), op);
        });
    return cuke_detail::fold_left(cuke_detail::read(rows), start, op);
  }
}

/// The least or greatest element, or NaN if there is one.
template <bool Greatest, class Reader> auto extreme(const Reader &reader) {
  using T = read_by<Reader>;
  static_assert(number<T>, "cuke: min and max take numbers; see cuke::reduce");
  T best = Greatest ? lowest<T>() : highest<T>();
  bool any_nan = false;
  cuke_detail::for_each(reader.extents, [&](const point<Reader::rank> &at) {
    const T x = reader.at(at);
    if (Greatest ? best < x : x < best)
      best = x;
    any_nan |= cuke_detail::is_nan(x);
  });
  return any_nan ? std::numeric_limits<T>::quiet_NaN() : best;
}

/// The position of the first of those.
template <bool Greatest, class Reader>
index_t place_of_extreme(const Reader &reader) {
  using T = read_by<Reader>;
  static_assert(number<T>, "cuke: argmin and argmax take numbers");
  constexpr index_t nowhere = highest<index_t>();
  T best = Greatest ? lowest<T>() : highest<T>();
  index_t found = 0, first_nan = nowhere;
  cuke_detail::for_each(reader.extents, [&](const point<Reader::rank> &at) {
    const T x = reader.at(at);
    const index_t place = cuke_detail::position(at, reader.extents);
    if (Greatest ? best < x : x < best) {
      best = x;
      found = place;
    }
    first_nan =
        primitive::least(first_nan, cuke_detail::is_nan(x) ? place : nowhere);
  });
  return first_nan == nowhere ? found : first_nan;
}

template <class Reader> auto mean(const Reader &in) {
  using T = real_of<read_by<Reader>>;
  return add_up<T>(in, itself) / static_cast<T>(in.extents.size());
}

template <class Reader> auto variance(const Reader &in) {
  const auto middle = cuke_detail::mean(in);
  using T = std::remove_const_t<decltype(middle)>;
  return add_up<T>(in,
                   [&](auto x) { return (T(x) - middle) * (T(x) - middle); }) /
         static_cast<T>(in.extents.size());
}

} // namespace cuke_detail

namespace cuke {

/// Folds `op` over `start` and the elements, in their order. `op` must be
/// associative, and need not commute.
template <int... Axes, cuke_detail::array A, class T, class Op, class... Option>
  requires cuke_detail::reduction_options<Option...>
auto reduce(const A &a, const T &start, Op op, Option...) {
  using namespace cuke_detail;
  static_assert(std::is_invocable_v<Op &, T &, element_of<A>>,
                "cuke: reduce's operator takes the total and an element");
  using Total = start_type<T, element_of<A>>;
  return reduce_axes<sizeof...(Option), Axes...>(
      a, [&]<class Reader>(const Reader &in) -> Total {
        if constexpr (Reader::rank == A::rank &&
                      std::same_as<Total, element_of<A>>)
          if (primitive::regroups())
            return cuke_detail::fold_in_parts(in, Total(start), op);
        return cuke_detail::fold_left(in, Total(start), op);
      });
}

#define CUKE_REDUCTION(name, needs_elements, ...)                              \
  template <int... Axes, cuke_detail::array A, class... Option>                \
    requires cuke_detail::reduction_options<Option...>                         \
  auto name(const A &a, Option...) {                                           \
    using namespace cuke_detail;                                               \
    using T [[maybe_unused]] = element_of<A>;                                  \
    return reduce_axes<sizeof...(Option), Axes...>(                            \
        a, [](const auto &in) { return __VA_ARGS__; },                         \
        needs_elements ? #name : nullptr);                                     \
  }

CUKE_REDUCTION(sum, false, add_up<total_of<T>>(in, itself))
CUKE_REDUCTION(mean, false, cuke_detail::mean(in))
CUKE_REDUCTION(var, false, cuke_detail::variance(in))
/// The Euclidean norm, and the sum and the greatest of the magnitudes.
CUKE_REDUCTION(norm, false, std::sqrt(add_up<real_of<T>>(in, [](real_of<T> x) {
                 return x * x;
               })))
CUKE_REDUCTION(norm1, false,
               add_up<real_of<T>>(in, [](real_of<T> x) { return std::abs(x); }))
CUKE_REDUCTION(norm_inf, true,
               extreme<true>(computed{in.extents, [&](const auto &at) {
                                        return std::abs(real_of<T>(in.at(at)));
                                      }}))
CUKE_REDUCTION(min, true, extreme<false>(in))
CUKE_REDUCTION(max, true, extreme<true>(in))
CUKE_REDUCTION(argmin, true, place_of_extreme<false>(in))
CUKE_REDUCTION(argmax, true, place_of_extreme<true>(in))
CUKE_REDUCTION(prod, false,
               cuke_detail::fold_left(in, total_of<T>(1), multiply))
CUKE_REDUCTION(any_of, false, cuke_detail::fold_left(in, false, either))
CUKE_REDUCTION(all_of, false, cuke_detail::fold_left(in, true, both))

#undef CUKE_REDUCTION

} // namespace cuke

#endif
