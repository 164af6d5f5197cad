/// How operators read their operands: a tensor, a view and a scalar each give a
/// *reader*, which has `rank`, `extents` and `at(point)`.
#ifndef CUKE_TENSOR_OPERANDS_H
#define CUKE_TENSOR_OPERANDS_H

#include "primitives.h"

namespace cuke {
template <class T, int Rank> class tensor;
template <class T, int Rank> class view;
} // namespace cuke

namespace cuke_detail {

// Alone, so that no helper is found by argument-dependent lookup.
namespace bases {
/// Of tensors and views, of every kind.
struct array_base {};
} // namespace bases
using bases::array_base;

template <class A>
concept array = std::is_base_of_v<array_base, std::remove_cvref_t<A>>;

template <class A> inline constexpr int rank_of = 0;
template <array A>
inline constexpr int rank_of<A> = std::remove_cvref_t<A>::rank;

template <class A> struct element {
  using type = std::remove_cvref_t<A>;
};
template <array A> struct element<A> {
  using type = typename std::remove_cvref_t<A>::value_type;
};
template <class A> using element_of = typename element<A>::type;

template <class A> inline constexpr bool is_tensor = false;
template <class T, int Rank>
inline constexpr bool is_tensor<cuke::tensor<T, Rank>> = true;
template <class A> inline constexpr bool is_view = false;
template <class T, int Rank>
inline constexpr bool is_view<cuke::view<T, Rank>> = true;

/// Elements at even distances. It also writes, if `T` is not const.
template <class T, int Rank> struct strided {
  static constexpr int rank = Rank;
  T *first = nullptr;
  shape<Rank> extents;
  point<Rank> strides;

  T &at(const point<Rank> &index) const { return at(index, axes<Rank>()); }
  template <int... K> T &at(const point<Rank> &index, axis_list<K...>) const {
    return first[((index.at[K] * strides.at[K]) + ... + 0)];
  }
};

template <class T> struct scalar {
  static constexpr int rank = 0;
  T value;
  shape<0> extents;

  const T &at(const point<0> &) const { return value; }
};

template <class Reader>
using read_by = std::remove_cvref_t<decltype(std::declval<const Reader &>().at(
    point<Reader::rank>()))>;

/// The library's way into its own classes.
struct access {
  template <class A> static auto open(A &a) { return a.open(); }
  template <class A, class... Arguments>
  static A make(const Arguments &...arguments) {
    return A(access(), arguments...);
  }
  template <class A> static auto take(A &a) { return a.take(); }
};

template <class A> auto read(const A &a) {
  if constexpr (array<A>)
    return access::open(a);
  else
    return scalar<A>{a, {}};
}

template <int Rank> point<Rank> row_major(const shape<Rank> &extents) {
  return [&]<int... K>(axis_list<K...>) {
    return point<Rank>(primitive::stride(K, extents)...);
  }(axes<Rank>());
}

/// Tells the optimizer what is so anyway.
template <int Rank> shape<Rank> not_negative(const shape<Rank> &extents) {
  return [&]<int... K>(axis_list<K...>) {
    return shape<Rank>(primitive::most(extents.at[K], 0)...);
  }(axes<Rank>());
}

template <int Rank>
shape<Rank> checked_shape(const char *operation, const shape<Rank> &extents) {
  if constexpr (Rank > 0)
    if ([&]<int... K>(axis_list<K...>) {
          return (extents.at[K] | ...) < 0;
        }(axes<Rank>()))
      primitive::fail(error::invalid_argument, operation,
                      "the shape @ has a negative extent", extents);
  return cuke_detail::not_negative(extents);
}

/// The shape that operands give when broadcast, as in NumPy.
template <int Rank>
shape<Rank> common_shape(const char *, const shape<Rank> &only) {
  return only;
}
template <int A, int B, int... More>
auto common_shape(const char *operation, const shape<A> &a, const shape<B> &b,
                  const shape<More> &...more) {
  constexpr int shared = A < B ? A : B;
  shape<A + B - shared> result;
  if constexpr (A < B)
    result = b;
  else
    result = a;
  [&]<int... K>(axis_list<K...>) {
    [[maybe_unused]] const auto meet = [&](int back) {
      const index_t x = a.at[A - 1 - back], y = b.at[B - 1 - back];
      if ((x != y) & (x != 1) & (y != 1))
        primitive::fail(error::invalid_argument, operation,
                        "the shapes @ and @ do not broadcast", a, b);
      result.at[A + B - shared - 1 - back] = primitive::join(x, y);
    };
    (meet(K), ...);
  }(axes<shared>());
  return cuke_detail::common_shape(operation, result, more...);
}

/// Checks that `from` stretches to `to`.
template <int From, int To>
void check_stretch(const char *operation, const shape<From> &from,
                   const shape<To> &to) {
  static_assert(From <= To, "cuke: a tensor cannot be broadcast to fewer axes");
  if constexpr (From > 0 && From <= To)
    if ([&]<int... K>(axis_list<K...>) {
          return (((from.at[K] != to.at[To - From + K]) & (from.at[K] != 1)) |
                  ...);
        }(axes<From>()))
      primitive::fail(error::invalid_argument, operation,
                      "the shape @ does not broadcast to @", from, to);
}

/// The element of `reader` that lies at `index` once stretched to `extents`.
template <class Reader, int Rank>
decltype(auto) stretched_at(const Reader &reader, const shape<Rank> &extents,
                            const point<Rank> &index) {
  return [&]<int... K>(axis_list<K...>) -> decltype(auto) {
    [[maybe_unused]] constexpr int skipped = Rank - Reader::rank;
    return reader.at(
        point<Reader::rank>(index.at[skipped + K] *
                            primitive::broadcast(reader.extents.at[K],
                                                 extents.at[skipped + K])...));
  }(axes<Reader::rank>());
}

/// A tensor whose elements are `element(point)`, or for no axes the one.
template <int Rank, class Element>
auto build(const shape<Rank> &extents, const Element &element) {
  using T = std::remove_cvref_t<decltype(element(point<Rank>()))>;
  static_assert(!array<T>, "cuke: the function must give one element, not a "
                           "tensor; see cuke::map_axis");
  static_assert(!std::is_void_v<T>, "cuke: the function must give a value");
  if constexpr (Rank == 0) {
    return T(element(point<0>()));
  } else {
    auto result = access::make<cuke::tensor<T, Rank>>(extents);
    const auto out = access::open(result);
    cuke_detail::for_each(extents, [&](const point<Rank> &index) {
      ::new (&out.at(index)) T(element(index));
    });
    return result;
  }
}

/// A tensor of what `reader` reads.
template <class T, class Reader> auto copy_as(const Reader &reader) {
  return cuke_detail::build(reader.extents,
                            [&](const point<Reader::rank> &index) {
                              return static_cast<T>(reader.at(index));
                            });
}

} // namespace cuke_detail

#endif
