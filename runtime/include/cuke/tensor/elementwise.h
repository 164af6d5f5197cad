/// Arithmetic, comparisons and math, element by element.
#ifndef CUKE_TENSOR_ELEMENTWISE_H
#define CUKE_TENSOR_ELEMENTWISE_H

#include "map.h"
#include "numbers.h"

namespace cuke_detail {

/// At least one tensor, and otherwise numbers or elements of it.
template <class A, class B>
concept meets =
    array<A> && (array<B> || number<B> || std::same_as<B, element_of<A>>);
template <class A, class B>
concept operands = meets<A, B> || meets<B, A>;

/// As in NumPy, a scalar takes the type of the tensor that it meets, unless
/// that would lose its fraction.
template <class S, class T> struct promoted {
  using type = S;
};
template <number S, number T>
  requires(std::floating_point<T> ||
           (std::integral<S> && !std::same_as<T, bool>))
struct promoted<S, T> {
  using type = T;
};
template <class A> using operand_of = widened<element_of<A>>;
template <class A, class Other>
using type_beside = std::conditional_t<
    array<A> || !array<Other>, operand_of<A>,
    typename promoted<operand_of<A>, operand_of<Other>>::type>;

template <class A, class B>
using common_of = std::common_type_t<type_beside<A, B>, type_beside<B, A>>;

/// The type in which two operands compute: an integer scalar keeps its value.
template <class A, class B>
using working_type =
    std::conditional_t<std::integral<common_of<A, B>>,
                       std::common_type_t<operand_of<A>, operand_of<B>, int>,
                       common_of<A, B>>;

/// `f` of two elements. Numbers first take one type, and the result `Result`.
template <class Result, class A, class B, class F>
auto apply(const F &f, const element_of<A> &x, const element_of<B> &y) {
  if constexpr (number<operand_of<A>> && number<operand_of<B>>) {
    using W = working_type<A, B>;
    using R =
        std::conditional_t<std::is_void_v<Result>, common_of<A, B>, Result>;
    return static_cast<R>(f(static_cast<W>(x), static_cast<W>(y)));
  } else {
    return f(x, y);
  }
}

template <class Result = void, class A, class B, class F>
auto binary(const char *operation, const A &a, const B &b, const F &f) {
  return cuke_detail::zip_with(
      operation,
      [&](const auto &, const element_of<A> &x, const element_of<B> &y) {
        return cuke_detail::apply<Result, A, B>(f, x, y);
      },
      cuke_detail::read(a), cuke_detail::read(b));
}

template <class A, class F> auto unary(const A &a, const F &f) {
  const auto reader = cuke_detail::read(a);
  return cuke_detail::build(reader.extents, [&](const point<A::rank> &at) {
    return f(element_of<A>(reader.at(at)));
  });
}

/// `a = f(a, b)`, in the memory of `a`.
template <class A, class B, class F>
void update(const char *operation, A &a, const B &b, const F &f) {
  using T = element_of<A>;
  const auto to = access::open(a);
  const auto merge = [&](const T &x, const element_of<B> &y) {
    return cuke_detail::apply<void, A, B>(f, x, y);
  };
  if constexpr (is_tensor<A> && is_tensor<B>) { // These cannot half overlap.
    const auto from = cuke_detail::read(b);
    cuke_detail::check_stretch(operation, from.extents, to.extents);
    cuke_detail::for_each(to.extents, [&](const point<A::rank> &at) {
      to.at(at) =
          static_cast<T>(merge(to.at(at), stretched_at(from, to.extents, at)));
    });
  } else {
    cuke_detail::assign(operation, to, b, merge);
  }
}

} // namespace cuke_detail

namespace cuke {

#define CUKE_BINARY(name, result, ...)                                         \
  template <class A, class B>                                                  \
    requires cuke_detail::operands<A, B>                                       \
  auto name(const A &a, const B &b) {                                          \
    return cuke_detail::binary<result>(                                        \
        #name, a, b,                                                           \
        [](const auto &x, const auto &y) { return __VA_ARGS__; });             \
  }
#define CUKE_ARITHMETIC(op)                                                    \
  CUKE_BINARY(operator op, void, x op y)                                       \
  template <class A, class B>                                                  \
    requires cuke_detail::meets<A, B> &&                                       \
             (std::is_lvalue_reference_v<A> || cuke_detail::is_view<A>)        \
  A operator op##=(A &&a, const B &b) {                                        \
    cuke_detail::update("operator " #op "=", a, b,                             \
                        [](const auto &x, const auto &y) { return x op y; });  \
    return std::forward<A>(a);                                                 \
  }
#define CUKE_UNARY(name, ...)                                                  \
  template <cuke_detail::array A> auto name(const A &a) {                      \
    using T = typename A::value_type;                                          \
    return cuke_detail::unary(a, [](const T &x) { return __VA_ARGS__; });      \
  }
#define CUKE_MATH(name) CUKE_UNARY(name, std::name(x))
#define CUKE_REAL cuke_detail::real_of<CUKE_COMMON>
#define CUKE_COMMON cuke_detail::common_of<A, B>

// clang-format off
CUKE_ARITHMETIC(+) CUKE_ARITHMETIC(-) CUKE_ARITHMETIC(*) CUKE_ARITHMETIC(/)
CUKE_ARITHMETIC(%) CUKE_ARITHMETIC(&) CUKE_ARITHMETIC(|) CUKE_ARITHMETIC(^)
CUKE_ARITHMETIC(<<) CUKE_ARITHMETIC(>>)

CUKE_MATH(sqrt) CUKE_MATH(cbrt) CUKE_MATH(exp) CUKE_MATH(exp2) CUKE_MATH(expm1)
CUKE_MATH(log) CUKE_MATH(log2) CUKE_MATH(log10) CUKE_MATH(log1p)
CUKE_MATH(sin) CUKE_MATH(cos) CUKE_MATH(tan)
CUKE_MATH(asin) CUKE_MATH(acos) CUKE_MATH(atan)
CUKE_MATH(sinh) CUKE_MATH(cosh) CUKE_MATH(tanh)
CUKE_MATH(asinh) CUKE_MATH(acosh) CUKE_MATH(atanh)
CUKE_MATH(erf) CUKE_MATH(erfc) CUKE_MATH(tgamma) CUKE_MATH(lgamma)
CUKE_MATH(floor) CUKE_MATH(ceil) CUKE_MATH(trunc)
CUKE_MATH(isnan) CUKE_MATH(isinf) CUKE_MATH(isfinite)

CUKE_UNARY(operator-, static_cast<T>(-x))
CUKE_UNARY(operator+, x)
CUKE_UNARY(operator!, !x)
CUKE_UNARY(operator~, cuke_detail::complement(x))
CUKE_UNARY(abs, cuke_detail::magnitude(x))
CUKE_UNARY(square, static_cast<T>(x * x))
/// Halves go to the even neighbour, as in NumPy.
CUKE_UNARY(round, cuke_detail::nearest_whole(x))

CUKE_BINARY(operator==, bool, x == y)
CUKE_BINARY(operator!=, bool, x != y)
CUKE_BINARY(operator<, bool, x < y)
CUKE_BINARY(operator<=, bool, x <= y)
CUKE_BINARY(operator>, bool, x > y)
CUKE_BINARY(operator>=, bool, x >= y)
CUKE_BINARY(operator&&, bool, bool(x) && bool(y))
CUKE_BINARY(operator||, bool, bool(x) || bool(y))

/// A NaN on either side gives NaN.
CUKE_BINARY(minimum, void, x <= y || cuke_detail::is_nan(x) ? x : y)
CUKE_BINARY(maximum, void, x >= y || cuke_detail::is_nan(x) ? x : y)
/// NumPy's `/`, `//` and `%`. The operators are those of C++.
CUKE_BINARY(true_divide, CUKE_REAL, CUKE_REAL(x) / CUKE_REAL(y))
CUKE_BINARY(floor_divide, void, cuke_detail::floor_quotient(x, y))
CUKE_BINARY(mod, void, cuke_detail::floor_remainder(x, y))
CUKE_BINARY(pow, CUKE_REAL, std::pow(x, y))
CUKE_BINARY(atan2, CUKE_REAL, std::atan2(x, y))
CUKE_BINARY(hypot, CUKE_REAL, std::hypot(x, y))
CUKE_BINARY(copysign, CUKE_REAL, std::copysign(x, y))
CUKE_BINARY(ldexp, CUKE_REAL, std::ldexp(x, static_cast<int>(y)))

#undef CUKE_BINARY
#undef CUKE_ARITHMETIC
#undef CUKE_UNARY
#undef CUKE_MATH
#undef CUKE_REAL
#undef CUKE_COMMON

/// Elements of `a` where `condition` holds, and else of `b`.
template <cuke_detail::array Condition, class A, class B>
auto where(const Condition &condition, const A &a, const B &b) {
  // clang-format on
  using T = cuke_detail::common_of<A, B>;
  return cuke_detail::zip_with(
      "where",
      [](const auto &, const auto &holds, const auto &x, const auto &y) {
        const auto yes = static_cast<T>(x), no = static_cast<T>(y);
        return holds ? yes : no;
      },
      cuke_detail::read(condition), cuke_detail::read(a), cuke_detail::read(b));
}

template <cuke_detail::array A, class Low, class High>
auto clip(const A &a, const Low &low, const High &high) {
  return cuke::minimum(cuke::maximum(a, low), high);
}

} // namespace cuke

#endif
