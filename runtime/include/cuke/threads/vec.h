/// Short vectors, which a GPU loads and stores in one piece.
#ifndef CUKE_THREADS_VEC_H
#define CUKE_THREADS_VEC_H

#include "../tensor/view.h"

#include <span>

namespace cuke_detail {

constexpr std::size_t alignment_of_vector(std::size_t bytes,
                                          std::size_t least) {
  return bytes & (bytes - 1) ? least : bytes < 16 ? bytes : 16;
}

/// Whether its elements, in any order of the axes, are the `size()` that start
/// at `data()`.
template <class T, int Rank> bool is_dense(const cuke::view<T, Rank> &a) {
  const point<Rank> strides = a.strides();
  const shape<Rank> extents = a.shape();
  bool dense = true;
  for (int axis = 0; axis < Rank; ++axis) {
    index_t inner = 1;
    for (int other = 0; other < Rank; ++other)
      if (strides.at[other] < strides.at[axis] ||
          (strides.at[other] == strides.at[axis] && other < axis))
        inner *= extents.at[other];
    dense &= extents.at[axis] == 1 || strides.at[axis] == inner;
  }
  return dense || a.empty();
}

} // namespace cuke_detail

namespace cuke {

/// Aligned to its size, up to 16 bytes, if that is a power of two. Operators
/// work lane by lane, and a scalar stands for all lanes.
template <class T, int Lanes>
struct alignas(cuke_detail::alignment_of_vector(sizeof(T) * Lanes,
                                                alignof(T))) vec {
  using value_type = T;
  static constexpr int lanes = Lanes;

  T at[Lanes];

  vec() = default;
  template <std::convertible_to<T> Scalar>
  constexpr vec(Scalar each) : vec(from([&](int) { return each; })) {}
  template <std::convertible_to<T>... Each>
    requires(sizeof...(Each) == Lanes && Lanes > 1)
  constexpr vec(Each... each) : at{static_cast<T>(each)...} {}
  template <class Other>
  constexpr explicit vec(vec<Other, Lanes> other)
      : vec(from([&](int lane) { return other.at[lane]; })) {}

  /// Lane `k` is `make(k)`.
  template <class Make> static constexpr vec from(const Make &make) {
    vec result{};
    [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      ((result.at[Lane] = static_cast<T>(make(Lane))), ...);
    }(std::make_integer_sequence<int, Lanes>());
    return result;
  }

  /// These two need an address that is aligned for a vector.
  static vec load(const T *first) {
    return *static_cast<const vec *>(static_cast<const void *>(first));
  }
  void store(T *first) const {
    *static_cast<vec *>(static_cast<void *>(first)) = *this;
  }

  constexpr T &operator[](int lane) { return at[lane]; }
  constexpr const T &operator[](int lane) const { return at[lane]; }

  template <class Function> constexpr auto map(const Function &function) const {
    const vec copy = *this;
    return vec<decltype(function(copy.at[0])), Lanes>::from(
        [&](int lane) { return function(copy.at[lane]); });
  }
  /// From the first lane to the last.
  constexpr auto sum() const {
    return [copy = *this]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return (... + copy.at[Lane]);
    }(std::make_integer_sequence<int, Lanes>());
  }

#define CUKE_LANEWISE(symbol, Result)                                          \
  friend constexpr auto operator symbol(vec a, vec b) {                        \
    return vec<Result, Lanes>::from(                                           \
        [&](int lane) { return a.at[lane] symbol b.at[lane]; });               \
  }
#define CUKE_ARITHMETIC(symbol)                                                \
  CUKE_LANEWISE(symbol, T)                                                     \
  constexpr vec &operator symbol##=(vec other) {                               \
    return *this = *this symbol other;                                         \
  }
  CUKE_ARITHMETIC(+)
  CUKE_ARITHMETIC(-)
  CUKE_ARITHMETIC(*)
  CUKE_ARITHMETIC(/)
  CUKE_ARITHMETIC(%)
  CUKE_ARITHMETIC(&)
  CUKE_ARITHMETIC(|)
  CUKE_ARITHMETIC(^)
  CUKE_ARITHMETIC(<<)
  CUKE_ARITHMETIC(>>)
  CUKE_LANEWISE(==, bool)
  CUKE_LANEWISE(!=, bool)
  CUKE_LANEWISE(<, bool)
  CUKE_LANEWISE(<=, bool)
  CUKE_LANEWISE(>, bool)
  CUKE_LANEWISE(>=, bool)
#undef CUKE_ARITHMETIC
#undef CUKE_LANEWISE

  friend constexpr vec operator-(vec a) {
    return from([&](int lane) { return -a.at[lane]; });
  }
  friend constexpr auto dot(vec a, vec b) { return (a * b).sum(); }
  friend constexpr vec select(vec<bool, Lanes> first, vec a, vec b) {
    return from(
        [&](int lane) { return first.at[lane] ? a.at[lane] : b.at[lane]; });
  }
};

/// The same elements as vectors, which the result's indices and size count.
/// Throws `std::invalid_argument` if they are not whole, aligned vectors, one
/// after another.
template <int Lanes, class Range> auto as_vectors(Range &&elements) {
  using element = cuke_detail::buffer_element<Range>;
  using plain = vec<std::remove_const_t<element>, Lanes>;
  constexpr bool read_only = std::is_const_v<element>;
  using vector = std::conditional_t<read_only, const plain, plain>;
  if constexpr (cuke_detail::is_view<std::remove_cvref_t<Range>>)
    if (!cuke_detail::is_dense(elements))
      cuke_detail::primitive::fail(cuke_detail::error::invalid_argument,
                                   "as_vectors",
                                   "the elements of a view of the shape @ do "
                                   "not follow one another; copy it first",
                                   elements.shape());
  std::conditional_t<read_only, const void, void> *first = elements.data();
  const auto count = static_cast<index_t>(elements.size());
  const auto excess = index_t(std::size_t(first) % alignof(plain));
  if (count % Lanes != 0 || excess != 0)
    cuke_detail::primitive::fail(
        cuke_detail::error::invalid_argument, "as_vectors",
        "# elements, # bytes out of alignment, are not whole vectors of #",
        count, excess, index_t{Lanes});
  return std::span<vector>(static_cast<vector *>(first),
                           std::size_t(count / Lanes));
}

/// The most lanes, a power of two and at most 16 bytes, with which the elements
/// along `axis` make whole, aligned vectors.
template <class T, int Rank>
int widest_vector(const view<T, Rank> &elements, int axis = Rank - 1) {
  if (elements.strides()[axis] != 1)
    return 1;
  std::size_t multiples = std::size_t(elements.extent(axis)) |
                          std::size_t(elements.data()) / sizeof(T) |
                          (sizeof(T) < 16 ? 16 / sizeof(T) : 1);
  for (int other = 0; other < Rank; ++other)
    if (other != axis)
      multiples |= std::size_t(elements.strides()[other]);
  return int(multiples & -multiples);
}

} // namespace cuke

namespace cuke_detail {

template <class T> inline constexpr bool is_vec = false;
template <class T, int Lanes>
inline constexpr bool is_vec<cuke::vec<T, Lanes>> = true;

} // namespace cuke_detail

#endif
