/// What C++20's `std::atomic_ref` lacks.
#ifndef CUKE_THREADS_ATOMICS_H
#define CUKE_THREADS_ATOMICS_H

#include "primitives.h"

namespace cuke_detail {

template <merge How, class T> T fetch_extreme(T &place, T value) {
  if constexpr (std::integral<T>) {
    return primitive::atomic_extreme<How>(&place, value);
  } else {
    const std::atomic_ref<T> target(place);
    T old = target.load(std::memory_order_relaxed);
    while (!target.compare_exchange_weak(old, merged<How>(old, value),
                                         std::memory_order_relaxed)) {
    }
    return old;
  }
}

} // namespace cuke_detail

namespace cuke {

/// These are relaxed, and give the old value. Floats merge as in `std::fmin`.
template <class T> T atomic_min(T &place, std::type_identity_t<T> value) {
  return cuke_detail::fetch_extreme<cuke_detail::merge::min>(place, value);
}
template <class T> T atomic_max(T &place, std::type_identity_t<T> value) {
  return cuke_detail::fetch_extreme<cuke_detail::merge::max>(place, value);
}

} // namespace cuke

#endif
