/// `cuke::tensor`: elements of its own, in row-major order.
#ifndef CUKE_TENSOR_TENSOR_H
#define CUKE_TENSOR_TENSOR_H

#include "view.h"

#include <initializer_list>

namespace cuke {

template <class T, int Rank> class tensor : public cuke_detail::array_base {
  static_assert(Rank > 0, "cuke: a tensor needs at least one axis");
  static_assert(std::is_trivially_copy_constructible_v<T> &&
                    !std::is_const_v<T> &&
                    alignof(T) <= alignof(cuke_detail::block),
                "cuke: a tensor holds numbers or plain structs");

public:
  using value_type = T;
  static constexpr int rank = Rank;

  tensor() = default;
  explicit tensor(const cuke::shape<Rank> &extents, const T &value = T())
      : tensor(cuke_detail::build(cuke_detail::checked_shape("tensor", extents),
                                  [&](const point<Rank> &) { return value; })) {
  }
  template <std::integral... Extent>
  explicit tensor(Extent... extent) : tensor(shape_of(extent...)) {}

  tensor(std::initializer_list<T> list)
    requires(Rank == 1)
      : tensor(view<const T, 1>(list.begin(), list.size())) {}
  tensor(std::initializer_list<std::initializer_list<T>> rows)
    requires(Rank == 2)
      : tensor(cuke_detail::build(shape_of_rows(rows), [&](const point<2> &at) {
          return rows.begin()[at[0]].begin()[at[1]];
        })) {}

  tensor(const tensor &other) : tensor(cuke_detail::copy_as<T>(other.open())) {}
  tensor(tensor &&other) noexcept
      : elements_(other.elements_), extents_(other.extents_) {
    other.take();
  }
  /// Copies a view, or converts the result of an expression. Any other change
  /// of type must be asked for.
  template <cuke_detail::array A>
    requires(!std::same_as<std::remove_cvref_t<A>, tensor> &&
             cuke_detail::rank_of<A> == Rank &&
             std::is_constructible_v<T, cuke_detail::element_of<A>>)
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload)
  explicit(!std::same_as<cuke_detail::element_of<A>, T> &&
           !cuke_detail::is_tensor<A>) tensor(A &&other)
      : tensor(cuke_detail::copy_as<T>(cuke_detail::read(other))) {}
  template <cuke_detail::array A>
    requires(cuke_detail::rank_of<A> != Rank && cuke_detail::is_tensor<A>)
  explicit tensor(A &&) = delete; // cuke: the two differ in rank.
  ~tensor() { cuke_detail::primitive::release(elements_); }

  /// Takes the other's shape and memory, as `std::vector` does.
  tensor &operator=(tensor &&other) noexcept {
    const cuke::shape<Rank> extents = other.extents_;
    T *const taken = other.take();
    T *const old = elements_;
    elements_ = taken;
    extents_ = extents;
    cuke_detail::primitive::release(old);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first.
  tensor &operator=(const tensor &other) { return *this = tensor(other); }
  friend void swap(tensor &a, tensor &b) noexcept {
    std::swap(a.elements_, b.elements_);
    std::swap(a.extents_, b.extents_);
  }

  cuke::shape<Rank> shape() const {
    return cuke_detail::not_negative(extents_);
  }
  index_t extent(int axis) const {
    return cuke_detail::primitive::most(extents_.at[axis], 0);
  }
  index_t size() const { return shape().size(); }
  bool empty() const { return size() == 0; }

  T *data() { return hold().first; }
  const T *data() const { return hold().first; }
  T *begin() { return data(); }
  const T *begin() const { return data(); }
  T *end() { return data() + size(); }
  const T *end() const { return data() + size(); }

  /// Not checked.
  template <std::integral... Index> T &operator()(Index... index) {
    cuke_detail::primitive::within(point_of(index...), extents_);
    return hold().at(point_of(index...));
  }
  template <std::integral... Index> const T &operator()(Index... index) const {
    cuke_detail::primitive::within(point_of(index...), extents_);
    return hold().at(point_of(index...));
  }

  /// A view; or of a temporary, a tensor, so that nothing dangles.
  template <class... Subscript>
    requires cuke_detail::slicing<Subscript...>
  auto operator()(Subscript... subscript) & {
    return view<T, Rank>(*this)(subscript...);
  }
  template <class... Subscript>
    requires cuke_detail::slicing<Subscript...>
  auto operator()(Subscript... subscript) const & {
    return view<const T, Rank>(*this)(subscript...);
  }
  template <class... Subscript>
    requires cuke_detail::slicing<Subscript...>
  auto operator()(Subscript... subscript) const && {
    return cuke_detail::copy_as<T>(
        cuke_detail::subscripted<0>(open(), subscript...));
  }

  template <class Subscript>
    requires cuke_detail::subscript<Subscript>
  decltype(auto) operator[](Subscript subscript) & {
    return cuke_detail::item(hold(), subscript);
  }
  template <class Subscript>
    requires cuke_detail::subscript<Subscript>
  decltype(auto) operator[](Subscript subscript) const & {
    return cuke_detail::item(hold(), subscript);
  }
  template <class Subscript>
    requires cuke_detail::subscript<Subscript>
  auto operator[](Subscript subscript) const && {
    return cuke_detail::copy_as<T>(
        cuke_detail::subscripted<0>(open(), subscript));
  }
  auto operator[](const cuke_detail::array auto &selector) const & {
    return cuke_detail::select<0>("gather", *this, selector);
  }

  void fill(const T &value) {
    cuke_detail::assign("fill", open(), value,
                        [](const T &, const T &x) { return x; });
  }

  /// Promises that no pointer, reference, iterator or view taken so far will be
  /// used again, so that the elements may stay on a device between calls.
  void release_references() const {
    cuke_detail::primitive::forget_holders(elements_);
  }

private:
  friend cuke_detail::access;
  tensor(cuke_detail::access, const cuke::shape<Rank> &extents)
      : elements_(cuke_detail::primitive::allocate<T>(extents)),
        extents_(extents) {}
  tensor(cuke_detail::access, const cuke::shape<Rank> &extents, T *elements)
      : elements_(elements), extents_(extents) {}

  T *take() {
    T *const taken = elements_;
    elements_ = nullptr;
    extents_ = {};
    return taken;
  }

  template <class U>
  static cuke_detail::strided<U, Rank> laid_out(U *first,
                                                cuke::shape<Rank> extents) {
    return {first, extents, cuke_detail::row_major(extents)};
  }
  auto open() {
    return laid_out(cuke_detail::primitive::open(elements_, size(), this),
                    shape());
  }
  auto open() const {
    return laid_out(
        cuke_detail::primitive::open<const T>(elements_, size(), this),
        shape());
  }
  auto hold() {
    return laid_out(cuke_detail::primitive::hold(elements_, size(), this),
                    shape());
  }
  auto hold() const {
    return laid_out(
        cuke_detail::primitive::hold<const T>(elements_, size(), this),
        shape());
  }

  template <class... Extent> static cuke::shape<Rank> shape_of(Extent... each) {
    static_assert(sizeof...(Extent) == Rank,
                  "cuke: a tensor takes one extent for each axis");
    if constexpr (sizeof...(Extent) == Rank)
      return cuke::shape<Rank>(each...);
    else
      return {};
  }
  template <class... Index> static point<Rank> point_of(Index... each) {
    static_assert(sizeof...(Index) == Rank,
                  "cuke: an element takes one index for each axis");
    if constexpr (sizeof...(Index) == Rank)
      return point<Rank>(each...);
    else
      return {};
  }
  static cuke::shape<2>
  shape_of_rows(std::initializer_list<std::initializer_list<T>> rows) {
    const std::size_t length = rows.size() ? rows.begin()->size() : 0;
    for (const std::initializer_list<T> &row : rows)
      if (row.size() != length)
        cuke_detail::primitive::fail(cuke_detail::error::invalid_argument,
                                     "tensor", "rows have # and # elements",
                                     index_t(length), index_t(row.size()));
    return {rows.size(), length};
  }

  T *elements_ = nullptr;
  cuke::shape<Rank> extents_;
};

template <class T, int Rank>
tensor(view<T, Rank>) -> tensor<std::remove_const_t<T>, Rank>;

/// In a kernel, stores `a` where it might otherwise be computed at each use.
template <class T, int Rank> tensor<T, Rank> keep(tensor<T, Rank> a) {
  cuke_detail::primitive::keep(cuke_detail::read(a).first);
  return a;
}

} // namespace cuke

#endif
