/// Walks a view, last axis fastest.
#ifndef CUKE_TENSOR_ITERATOR_H
#define CUKE_TENSOR_ITERATOR_H

#include "operands.h"

#include <compare>

namespace cuke_detail {

template <class T, int Rank> class iterator {
public:
  using value_type = std::remove_const_t<T>;
  using difference_type = index_t;
  using reference = T &;
  using pointer = T *;
  using iterator_category = std::random_access_iterator_tag;

  iterator() = default;
  iterator(const strided<T, Rank> &elements, index_t position)
      : elements_(elements), position_(position) {}

  T &operator*() const {
    return [&]<int... K>(axis_list<K...>) -> T & {
      point<Rank> index;
      index_t rest = position_;
      ((index.at[Rank - 1 - K] = rest % elements_.extents.at[Rank - 1 - K],
        rest /= elements_.extents.at[Rank - 1 - K]),
       ...);
      index.at[0] = rest;
      return elements_.at(index);
    }(axes<Rank - 1>());
  }
  T *operator->() const { return &**this; }
  T &operator[](index_t count) const { return *(*this + count); }

  iterator &operator+=(index_t count) {
    position_ += count;
    return *this;
  }
  iterator &operator-=(index_t count) { return *this += -count; }
  iterator &operator++() { return *this += 1; }
  iterator &operator--() { return *this += -1; }
  iterator operator++(int) { return (*this += 1) - 1; }
  iterator operator--(int) { return (*this -= 1) + 1; }
  friend iterator operator+(iterator it, index_t count) { return it += count; }
  friend iterator operator+(index_t count, iterator it) { return it += count; }
  friend iterator operator-(iterator it, index_t count) { return it -= count; }
  friend index_t operator-(const iterator &a, const iterator &b) {
    return a.position_ - b.position_;
  }
  friend bool operator==(const iterator &a, const iterator &b) {
    return a.position_ == b.position_;
  }
  friend auto operator<=>(const iterator &a, const iterator &b) {
    return a.position_ <=> b.position_;
  }

private:
  strided<T, Rank> elements_;
  index_t position_ = 0;
};

} // namespace cuke_detail

#endif
