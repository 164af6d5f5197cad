/// Tensors as text, laid out as NumPy does.
#ifndef CUKE_TENSOR_PRINT_H
#define CUKE_TENSOR_PRINT_H

#include "map.h"

#include <iosfwd>

namespace cuke_detail {

template <class Stream, class T> void print_element(Stream &out, const T &x) {
  if constexpr (std::same_as<T, bool>) {
    out << (x ? "true" : "false");
  } else if constexpr (std::is_arithmetic_v<T>) {
    out << +x;
  } else if constexpr (requires { out << x; }) {
    out << x;
  } else {
    static_assert(
        requires { std::tuple_size<T>::value; },
        "cuke: the elements have no operator<<");
    const char *before = "(";
    std::apply(
        [&](const auto &...part) {
          ((out << std::exchange(before, ", "), print_element(out, part)), ...);
        },
        x);
    out << ')';
  }
}

/// A large tensor shows only the ends of each axis.
template <class T, class Stream, class Reader, class... Index>
void print(Stream &out, index_t width, const Reader &reader, Index... outer) {
  constexpr int axis = sizeof...(Index), inner = Reader::rank - axis - 1;
  if constexpr (inner < 0) {
    out.width(width);
    cuke_detail::print_element(out, T(reader.at({outer...})));
  } else {
    constexpr index_t most_shown = 1000, edge = 3;
    const index_t count = reader.extents.at[axis];
    const bool shorten = reader.extents.size() > most_shown && count > 2 * edge;
    const std::string gap =
        inner ? std::string(inner, '\n') + std::string(axis + 1, ' ') : " ";
    out << '[';
    for (index_t i = 0; i < count; ++i) {
      if (i > 0)
        out << gap.c_str();
      if (shorten && i == edge) {
        out << "..." << gap.c_str();
        i = count - edge;
      }
      cuke_detail::print<T>(out, width, reader, outer..., i);
    }
    out << ']';
  }
}

} // namespace cuke_detail

namespace cuke {

/// The stream's precision and width apply to each element.
template <class Char, class Traits, cuke_detail::array A>
std::basic_ostream<Char, Traits> &
operator<<(std::basic_ostream<Char, Traits> &out, const A &a) {
  cuke_detail::print<typename A::value_type>(out, out.width(0),
                                             cuke_detail::read(a));
  return out;
}

template <class Char, class Traits, int Rank>
std::basic_ostream<Char, Traits> &
operator<<(std::basic_ostream<Char, Traits> &out, const shape<Rank> &extents) {
  out << '(';
  for (int axis = 0; axis < Rank; ++axis)
    out << (axis ? ", " : "") << extents[axis];
  return out << ')';
}

} // namespace cuke

#endif
