/// The few functions that the plugin knows by name, in plugin/Tensors.cpp. It
/// inlines the rest of the library like any other code.
#ifndef CUKE_TENSOR_PRIMITIVES_H
#define CUKE_TENSOR_PRIMITIVES_H

#include "block.h"
#include "errors.h"
#include "shape.h"

namespace cuke_detail {

inline void append(index_t *&numbers, index_t number) { *numbers++ = number; }
template <int Rank> void append(index_t *&numbers, const shape<Rank> &extents) {
  *numbers++ = Rank;
  for (const index_t extent : extents.at)
    *numbers++ = extent;
}

namespace primitive {

/// Each of `parts` is an `index_t`, or a shape of at least one axis.
template <class... Parts>
[[noreturn]] void fail(error kind, const char *operation, const char *pattern,
                       const Parts &...parts) {
  constexpr std::size_t bytes = (0 + ... + sizeof(Parts));
  index_t numbers[1 + sizeof...(Parts) + bytes / sizeof(index_t)] = {};
  [[maybe_unused]] index_t *next = numbers;
  (cuke_detail::append(next, parts), ...);
  raise_error(kind, operation, pattern, numbers);
}

/// Unset elements. No extent is negative.
template <class T, int Rank> T *allocate(const shape<Rank> &extents) {
  index_t bytes = sizeof(T);
  bool too_large = false;
  for (const index_t extent : extents.at)
    too_large |= __builtin_mul_overflow(bytes, extent, &bytes);
  block *made = too_large ? nullptr : block::make(std::size_t(bytes));
  if (!made)
    raise<std::bad_alloc>();
  return static_cast<T *>(made->elements());
}

inline void release(const void *elements) noexcept {
  if (!elements)
    return;
  block *owner = block::of(elements);
  if (owner->notify)
    owner->notify(owner, block::freed);
  else
    std::free(owner);
}

/// The elements of the tensor at `owner`, for the length of one operation.
template <class T>
T *open(T *elements, index_t /*count*/, const void * /*owner*/) {
  if (elements)
    block::of(elements)->fetch(!std::is_const_v<T>);
  return elements;
}

/// The same, for the user, who may keep the pointer.
template <class T>
T *hold(T *elements, index_t /*count*/, const void * /*owner*/) {
  constexpr bool writes = !std::is_const_v<T>;
  constexpr unsigned held = writes ? block::write_held : block::read_held;
  if (elements && !(block::of(elements)->state() & held)) [[unlikely]] {
    block::of(elements)->fetch(writes);
    block::of(elements)->set(held);
  }
  return elements;
}

inline void forget_holders(const void *elements) {
  if (elements)
    block::of(elements)->clear(block::read_held | block::write_held);
}

/// Says that a temporary is to be stored.
inline void keep(const void * /*elements*/) {}

/// The distance between neighbours along an axis of a tensor. The optimizer
/// reads an element's indices off these.
template <int Rank> index_t stride(int axis, const shape<Rank> &extents) {
  index_t distance = 1;
  for (int later = axis + 1; later < Rank; ++later)
    distance *= extents.at[later];
  return distance;
}

/// The extent that two give when broadcast, if they fit.
inline index_t join(index_t a, index_t b) { return a == 1 ? b : a; }

/// How far an operand's index moves with the result's: 1, or 0 if stretched.
inline index_t broadcast(index_t extent, index_t result) {
  return extent == result;
}

/// Hints about a view's strides. The first that a number meets stands.
inline index_t usually_one(index_t stride) { return stride; }
inline index_t seldom_one(index_t stride) { return stride; }

/// These two may leave the range of their type, for a slice that is then empty
/// or has one element.
inline index_t times(index_t a, index_t b) {
  return static_cast<index_t>(std::size_t(a) * std::size_t(b));
}
template <class T> T *advance(T *first, index_t count, index_t stride) {
  const auto bytes = std::size_t(times(count, stride)) * sizeof(T);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T *>(reinterpret_cast<std::size_t>(first) + bytes);
}

inline bool product_overflows(index_t a, index_t b) {
  return __builtin_mul_overflow(a, b, &a);
}

inline index_t least(index_t a, index_t b) { return b < a ? b : a; }
inline index_t most(index_t a, index_t b) { return a < b ? b : a; }

/// In a launch that is checked, `index` must lie from 0 up to `extent`.
inline void within(index_t /*index*/, index_t /*extent*/) {}
template <int Rank> void within(const point<Rank> &, const shape<Rank> &) {}

/// Whether this is a kernel that is not strict.
inline bool may_regroup() { return false; }

/// The condition of an `if` whose branches fold by an associative operator: in
/// chunks, and from left to right. The optimizer takes the first if it can do
/// nothing with the second.
inline bool regroups() { return false; }

} // namespace primitive
} // namespace cuke_detail

#endif
