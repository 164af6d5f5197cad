/// What `thread::shared` gives.
#ifndef CUKE_THREADS_SHARED_H
#define CUKE_THREADS_SHARED_H

#include "../tensor/primitives.h"

namespace cuke {

/// Refers to elements that the threads of a block share, in row-major order.
/// Without extents, it refers to one.
template <class T, std::size_t... Extent> class shared_array {
public:
  using value_type = T;

  explicit shared_array(T *first) : first_(first) {}

  static constexpr std::size_t size() { return (Extent * ... * 1); }
  T *data() const { return first_; }
  T *begin() const { return first_; }
  T *end() const { return first_ + size(); }
  T &operator*() const { return *first_; }
  T *operator->() const { return first_; }
  operator T *() const
    requires(sizeof...(Extent) <= 1)
  {
    return first_;
  }

  /// An element, or with more axes a row.
  template <std::convertible_to<index_t> Index>
  decltype(auto) operator[](Index index) const {
    if constexpr (sizeof...(Extent) == 0)
      return item<1>(index);
    else
      return item<Extent...>(index);
  }
  template <std::integral... Index>
    requires(sizeof...(Index) == sizeof...(Extent))
  T &operator()(Index... index) const {
    index_t flat = 0;
    (cuke_detail::primitive::within(index, Extent), ...);
    ((flat = flat * index_t(Extent) + index_t(index)), ...);
    return first_[flat];
  }

private:
  template <std::size_t Outer, std::size_t... Inner>
  decltype(auto) item(index_t index) const {
    cuke_detail::primitive::within(index, Outer);
    if constexpr (sizeof...(Inner) == 0)
      return first_[index];
    else
      return shared_array<T, Inner...>(first_ + index * index_t((Inner * ...)));
  }

  T *first_;
};

} // namespace cuke

#endif
