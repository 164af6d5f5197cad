/// Sums of products, in Einstein's notation.
#ifndef CUKE_TENSOR_EINSUM_H
#define CUKE_TENSOR_EINSUM_H

#include "../threads/product.h"
#include "reduce.h"

namespace cuke_detail {

/// Subscripts such as "ij,jk->ik". Letters become numbers: first those of the
/// result, and then those that are summed.
struct subscripts {
  static constexpr int most = 16;
  enum {
    fine,
    bad_character,
    too_many,
    unknown_result,
    repeated_result
  } fault = fine;
  int operands = 1, outer = 0, letters = 0;
  int ranks[most] = {}, labels[most][most] = {};
  char letter[most * most] = {};

  template <std::size_t Length>
  constexpr subscripts(const char (&text)[Length]) {
    char given[most][most] = {};
    int uses[128] = {};
    bool arrow = false;
    for (const char *c = text; *c && fault == fine; ++c) {
      const bool is_letter =
          (*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z');
      if (*c == ' ')
        continue;
      if (!arrow && *c == '-' && c[1] == '>')
        arrow = true, ++c;
      else if (!is_letter && (arrow || *c != ','))
        fault = bad_character;
      else if (arrow)
        add_to_result(*c, uses[int(*c)]);
      else if (*c == ',' ? operands == most : ranks[operands - 1] == most)
        fault = too_many;
      else if (*c == ',')
        ++operands;
      else
        given[operands - 1][ranks[operands - 1]++] = *c, ++uses[int(*c)];
    }
    for (char c = 'A'; !arrow && c <= 'z'; ++c)
      if (uses[int(c)] == 1)
        add_to_result(c, 1);
    for (int k = 0; k < operands; ++k)
      for (int axis = 0; axis < ranks[k]; ++axis)
        labels[k][axis] = label_of(given[k][axis]);
  }

  constexpr int label_of(char c) {
    int label = 0;
    while (label < letters && letter[label] != c)
      ++label;
    if (label == letters)
      letter[letters++] = c;
    return label;
  }
  constexpr void add_to_result(char c, int uses) {
    if (uses == 0)
      fault = unknown_result;
    else if (label_of(c) != outer++)
      fault = repeated_result;
  }
  constexpr bool has(int operand, int label) const {
    for (int axis = 0; axis < ranks[operand]; ++axis)
      if (labels[operand][axis] == label)
        return true;
    return false;
  }
  /// What a letter is to a product of two matrices.
  enum group { batch, rows, columns, depth };
  constexpr group group_of(int label) const {
    return label >= outer   ? depth
           : !has(1, label) ? rows
           : !has(0, label) ? columns
                            : batch;
  }
  /// The first letter of a group, or -1.
  constexpr int first_of(group wanted) const {
    for (int label = 0; label < letters; ++label)
      if (group_of(label) == wanted)
        return label;
    return -1;
  }
  /// The first place that has `label`, as operand * most + axis.
  constexpr int first_use(int label) const {
    int place = 0;
    while (place % most >= ranks[place / most] ||
           labels[place / most][place % most] != label)
      ++place;
    return place;
  }
};

template <subscripts S, int K, class Reader, int Letters>
auto factor_at(const Reader &reader, const point<Letters> &at) {
  return [&]<int... Axis>(axis_list<Axis...>) {
    return reader.at(point<Reader::rank>(at.at[S.labels[K][Axis]]...));
  }(axes<Reader::rank>());
}

/// The letters of each group count as one axis.
template <subscripts S, class A, class B>
auto on_tensor_cores(const shape<S.letters> &extents, const A &a, const B &b) {
  const auto each_letter = [](const auto &visit) {
    [&]<int... K>(axis_list<K...>) {
      (visit.template operator()<S.letters - 1 - K>(), ...);
    }(axes<S.letters>());
  };
  index_t size[4] = {1, 1, 1, 1};
  each_letter(
      [&]<int Label>() { size[S.group_of(Label)] *= extents.at[Label]; });
  const auto place = [&](point<4> flat) {
    point<S.letters> at;
    each_letter([&]<int Label>() {
      index_t &rest = flat.at[S.group_of(Label)];
      if constexpr (S.first_of(S.group_of(Label)) == Label) {
        at.at[Label] = rest;
      } else {
        at.at[Label] = rest % extents.at[Label];
        rest /= extents.at[Label];
      }
    });
    return at;
  };

  auto result =
      access::make<cuke::tensor<float, S.outer>>(part<0, S.outer>(extents));
  const auto out = access::open(result);
  multiply_in_tiles<read_by<A>>(
      {size[0], size[1], size[2], size[3]},
      [&](index_t n, index_t i, index_t k) {
        return factor_at<S, 0>(a, place({n, i, 0, k}));
      },
      [&](index_t n, index_t k, index_t j) {
        return factor_at<S, 1>(b, place({n, 0, j, k}));
      },
      [&](index_t n, index_t i, index_t j, float sum) {
        out.at(part<0, S.outer>(place({n, i, j, 0}))) = sum;
      });
  return result;
}

template <subscripts S, class First, class... Rest>
inline constexpr bool suits_tensor_cores =
    sizeof...(Rest) == 1 && is_narrow_float<First> &&
    (std::same_as<First, Rest> && ...) && S.first_of(S.rows) >= 0 &&
    S.first_of(S.columns) >= 0 && S.first_of(S.depth) >= 0;

template <subscripts S, class T, int... K, class... Reader>
auto contract(const char *operation, axis_list<K...>, const Reader &...reader) {
  constexpr int most = subscripts::most;
  const std::tuple<const Reader &...> all(reader...);
  shape<S.letters> extents;
  const auto take_extent = [&]<int Operand, int Axis>() {
    constexpr int label = S.labels[Operand][Axis], first = S.first_use(label);
    const auto &own = std::get<Operand>(all).extents;
    if constexpr (first == Operand * most + Axis)
      extents.at[label] = own.at[Axis];
    else if (extents.at[label] != own.at[Axis])
      primitive::fail(error::invalid_argument, operation,
                      "axis # of the shape @ does not match axis # of @",
                      index_t{first % most},
                      std::get<first / most>(all).extents, index_t{Axis}, own);
  };
  (
      [&]<int Operand, int... Axis>(axis_list<Operand>, axis_list<Axis...>) {
        (take_extent.template operator()<Operand, Axis>(), ...);
      }(axis_list<K>(), axes<Reader::rank>()),
      ...);

  if constexpr (suits_tensor_cores<S, read_by<Reader>...>)
    if (primitive::for_gpu() && primitive::may_regroup())
      return on_tensor_cores<S>(extents, reader...);

  constexpr int inner = S.letters - S.outer;
  return cuke_detail::build(
      part<0, S.outer>(extents), [&](const point<S.outer> &kept) {
        const auto product = [&](const point<inner> &summed) {
          const point<S.letters> at = joined(kept, summed);
          return static_cast<T>(
              (... * static_cast<T>(factor_at<S, K>(reader, at))));
        };
        if constexpr (inner == 0)
          return product({});
        else
          return add_up<T>(computed{part<S.outer, inner>(extents), product},
                           itself);
      });
}

template <subscripts S, class... A>
auto einsum(const char *operation, const A &...a) {
  constexpr bool readable = S.fault == subscripts::fine;
  constexpr bool counted = S.operands == sizeof...(A);
  constexpr bool ranked = []<int... K>(axis_list<K...>) {
    return ((K < S.operands && S.ranks[K] == A::rank) && ...);
  }(axes<sizeof...(A)>());
  static_assert(S.fault != subscripts::bad_character,
                "cuke: einsum takes letters, commas and one '->'");
  static_assert(S.fault != subscripts::too_many,
                "cuke: einsum takes at most 16 operands of 16 axes");
  static_assert(S.fault != subscripts::unknown_result,
                "cuke: einsum's result has a letter that no operand has");
  static_assert(S.fault != subscripts::repeated_result,
                "cuke: einsum's result has a letter twice");
  static_assert(!readable || counted,
                "cuke: einsum takes one operand for each group of letters");
  static_assert(!readable || !counted || ranked,
                "cuke: einsum takes one letter for each axis of an operand");
  if constexpr (readable && counted && ranked)
    return contract<S, std::common_type_t<widened<element_of<A>>...>>(
        operation, axes<sizeof...(A)>(), cuke_detail::read(a)...);
  else
    return 0;
}

/// The letters of a product of ranks `A` and `B`, whose leading axes are a
/// batch.
template <int A, int B> constexpr subscripts product_subscripts() {
  char text[4 * subscripts::most] = {};
  char *next = text;
  const auto write = [&](int rank, const char *last) {
    for (int axis = rank - 2; axis > 0; --axis)
      *next++ = static_cast<char>('A' + axis);
    while (*last)
      *next++ = *last++;
  };
  write(A, A > 1 ? "ik," : "k,");
  write(B, B > 1 ? "kj->" : "k->");
  write(A < B ? B : A, A > 1 ? "i" : "");
  write(0, B > 1 ? "j" : "");
  return text;
}

} // namespace cuke_detail

namespace cuke {

/// As NumPy's, without `...`. A result of no axes is a scalar.
template <cuke_detail::subscripts S, cuke_detail::array... A>
auto einsum(const A &...a) {
  return cuke_detail::einsum<S>("einsum", a...);
}

/// NumPy's `@`. Leading axes are a batch, which one side may lack.
template <cuke_detail::array A, cuke_detail::array B>
auto matmul(const A &a, const B &b) {
  return cuke_detail::einsum<
      cuke_detail::product_subscripts<A::rank, B::rank>()>("matmul", a, b);
}

template <cuke_detail::array A, cuke_detail::array B>
auto dot(const A &a, const B &b) {
  static_assert(A::rank == 1 && B::rank == 1,
                "cuke: dot takes two vectors; see cuke::matmul");
  if constexpr (A::rank == 1 && B::rank == 1)
    return cuke_detail::einsum<"i,i->">("dot", a, b);
}

} // namespace cuke

#endif
