/// `cuke::view`: elements that something else owns.
#ifndef CUKE_TENSOR_VIEW_H
#define CUKE_TENSOR_VIEW_H

#include "gather.h"
#include "iterator.h"

namespace cuke_detail {

/// A `std::vector`, `std::span` or the like, that outlives the expression.
template <class Range, class T>
concept buffer_of = !array<Range> && requires(Range &range) {
  range.size();
  {
    static_cast<std::remove_reference_t<decltype(*range.data())>(*)[]>(nullptr)
  } -> std::convertible_to<T(*)[]>;
} && (std::is_lvalue_reference_v<Range> || requires { Range::extent; });

template <class Range>
using buffer_element =
    std::remove_reference_t<decltype(*std::declval<Range &>().data())>;

template <class T, int Rank>
cuke::view<T, Rank> view_of(const strided<T, Rank> &elements) {
  return access::make<cuke::view<T, Rank>>(elements);
}

/// `a[index]`: an element, or else a view.
template <class T, int Rank, class Index>
decltype(auto) item(const strided<T, Rank> &whole, Index index) {
  if constexpr (Rank == 1 && std::integral<Index>)
    return *subscripted<0>(whole, index).first;
  else
    return cuke_detail::view_of(subscripted<0>(whole, index));
}

/// Sets each element `x` of `to` to `merge(x, y)`, for the `y` of `a` as it was
/// before any was set.
template <class T, int Rank, class A, class Merge>
void assign(const char *operation, const strided<T, Rank> &to, const A &a,
            const Merge &merge) {
  static_assert(!std::is_const_v<T>, "cuke: the elements are read-only");
  const auto from = cuke_detail::read(a);
  cuke_detail::check_stretch(operation, from.extents, to.extents);
  const auto merged = [&](const point<Rank> &at) {
    return static_cast<T>(merge(to.at(at), stretched_at(from, to.extents, at)));
  };
  if constexpr (array<A>) {
    // The optimizer removes the copy where the two do not overlap.
    const auto copy = cuke_detail::build(to.extents, merged);
    const auto copied = cuke_detail::read(copy);
    cuke_detail::for_each(
        to.extents, [&](const point<Rank> &at) { to.at(at) = copied.at(at); });
  } else {
    cuke_detail::for_each(
        to.extents, [&](const point<Rank> &at) { to.at(at) = merged(at); });
  }
}

} // namespace cuke_detail

namespace cuke {

/// A copy refers to the same elements, and assignment writes to them.
template <class T, int Rank> class view : public cuke_detail::array_base {
  static_assert(Rank > 0, "cuke: a view needs at least one axis");

public:
  using value_type = std::remove_const_t<T>;
  static constexpr int rank = Rank;

  view() = default;
  view(const view &) = default;
  view(view &&) = default;

  /// `strides` count elements, and may be 0 or negative.
  view(T *first, const cuke::shape<Rank> &extents, const point<Rank> &strides)
      : elements_{first, cuke_detail::checked_shape("view", extents), strides} {
  }
  view(T *first, const cuke::shape<Rank> &extents)
      : view(first, extents, cuke_detail::row_major(extents)) {}
  template <std::integral... Extent>
    requires(sizeof...(Extent) == Rank)
  view(T *first, Extent... extent)
      : view(first, cuke::shape<Rank>(extent...)) {}

  template <cuke_detail::buffer_of<T> Range>
    requires(Rank == 1)
  view(Range &&range) // NOLINT(bugprone-forwarding-reference-overload)
      : view(range.data(), range.size()) {}
  template <cuke_detail::buffer_of<T> Range, std::integral... Extent>
    requires(sizeof...(Extent) == Rank)
  view(Range &&range, Extent... extent) : view(range.data(), extent...) {
    if (size() > static_cast<index_t>(range.size()))
      cuke_detail::primitive::fail(cuke_detail::error::invalid_argument, "view",
                                   "# elements are too few for the shape @",
                                   static_cast<index_t>(range.size()), shape());
  }

  view(tensor<value_type, Rank> &whole) : view(whole.data(), whole.shape()) {}
  view(const tensor<value_type, Rank> &whole)
    requires std::is_const_v<T>
      : view(whole.data(), whole.shape()) {}
  template <class U>
    requires std::same_as<const U, T> && (!std::same_as<U, T>)
  view(const view<U, Rank> &other)
      : elements_{other.data(), other.shape(), other.strides()} {}

  // NOLINTBEGIN(bugprone-unhandled-self-assignment): `assign` copies first.
  const view &operator=(const view &source) const {
    return this->template operator= <view>(source);
  }
  // NOLINTEND(bugprone-unhandled-self-assignment)
  /// `std::swap` and containers would expect this to refer anew.
  template <std::same_as<view> Other>
  void operator=(Other &&) & = delete; // cuke: write `v(cuke::all) = ...`.
  template <class A>
    requires cuke_detail::array<A> || std::convertible_to<A, value_type>
  const view &operator=(const A &source) const {
    cuke_detail::assign(
        "assignment", open(), source,
        [](const T &, const cuke_detail::element_of<A> &x) { return x; });
    return *this;
  }
  /// Exchanges what two views refer to.
  friend void swap(view &a, view &b) noexcept {
    std::swap(a.elements_, b.elements_);
  }

  cuke::shape<Rank> shape() const {
    return cuke_detail::not_negative(elements_.extents);
  }
  index_t extent(int axis) const { return shape()[axis]; }
  index_t size() const { return shape().size(); }
  bool empty() const { return size() == 0; }
  point<Rank> strides() const { return elements_.strides; }
  /// The element at index 0 on each axis.
  T *data() const { return elements_.first; }
  cuke_detail::iterator<T, Rank> begin() const { return {open(), 0}; }
  cuke_detail::iterator<T, Rank> end() const { return {open(), size()}; }

  /// Not checked.
  template <std::integral... Index> T &operator()(Index... index) const {
    static_assert(sizeof...(Index) == Rank,
                  "cuke: an element takes one index for each axis");
    if constexpr (sizeof...(Index) == Rank) {
      cuke_detail::primitive::within(point<Rank>(index...), elements_.extents);
      return open().at(point<Rank>(index...));
    } else {
      return *data();
    }
  }
  template <class... Subscript>
    requires cuke_detail::slicing<Subscript...>
  auto operator()(Subscript... subscript) const {
    return cuke_detail::view_of(
        cuke_detail::subscripted<0>(open(), subscript...));
  }
  decltype(auto) operator[](cuke_detail::subscript auto subscript) const {
    return cuke_detail::item(open(), subscript);
  }
  auto operator[](const cuke_detail::array auto &selector) const {
    return cuke_detail::select<0>("gather", *this, selector);
  }

private:
  friend cuke_detail::access;
  view(cuke_detail::access, const cuke_detail::strided<T, Rank> &elements)
      : elements_(elements) {}

  cuke_detail::strided<T, Rank> open() const {
    using namespace cuke_detail::primitive;
    return [&]<int... K>(cuke_detail::axis_list<K...>) {
      return cuke_detail::strided<T, Rank>{
          elements_.first,
          shape(),
          {seldom_one(elements_.strides.at[K])...,
           usually_one(elements_.strides.at[Rank - 1])}};
    }(cuke_detail::axes<Rank - 1>());
  }

  cuke_detail::strided<T, Rank> elements_;
};

template <class T, std::integral... Extent>
view(T *, Extent...) -> view<T, sizeof...(Extent)>;
template <class Range, std::integral... Extent>
  requires(!cuke_detail::array<Range>)
view(Range &&, Extent...) -> view<cuke_detail::buffer_element<Range>,
                                  sizeof...(Extent) ? sizeof...(Extent) : 1>;
template <class T, int Rank> view(tensor<T, Rank> &) -> view<T, Rank>;
template <class T, int Rank>
view(const tensor<T, Rank> &) -> view<const T, Rank>;

} // namespace cuke

#endif
