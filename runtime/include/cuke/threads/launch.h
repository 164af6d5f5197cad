/// `cuke::launch`, and what each of its threads can do. See docs/threads.md.
#ifndef CUKE_THREADS_LAUNCH_H
#define CUKE_THREADS_LAUNCH_H

#include "shared.h"
#include "warp.h"

#define CUKE_HERE site where = std::source_location::current()

namespace cuke {

class thread {
  using site = cuke_detail::site;
  using source = cuke_detail::source;
  using merge = cuke_detail::merge;

public:
  dim3 thread_idx, block_idx, block_dim, grid_dim;

  /// Within the block, with x changing fastest.
  unsigned thread_rank() const {
    return (thread_idx.z * block_dim.y + thread_idx.y) * block_dim.x +
           thread_idx.x;
  }
  std::size_t block_rank() const {
    return (std::size_t(block_idx.z) * grid_dim.y + block_idx.y) * grid_dim.x +
           block_idx.x;
  }
  std::size_t global_x() const {
    return std::size_t(block_idx.x) * block_dim.x + thread_idx.x;
  }
  std::size_t global_y() const {
    return std::size_t(block_idx.y) * block_dim.y + thread_idx.y;
  }
  std::size_t global_z() const {
    return std::size_t(block_idx.z) * block_dim.z + thread_idx.z;
  }
  /// The three above as one number, with x changing fastest.
  std::size_t global_rank() const {
    return (global_z() * grid_dim.y * block_dim.y + global_y()) * grid_dim.x *
               block_dim.x +
           global_x();
  }
  unsigned lane() const { return thread_rank() % warp_size; }
  unsigned warp() const { return thread_rank() / warp_size; }

  /// Unset memory. As in CUDA, each place in the text stands for one array.
  template <class T, std::size_t... Extent>
  shared_array<T, Extent...> shared(CUKE_HERE) const {
    check_element<T>();
    using array = T[shared_array<T, Extent...>::size()];
    return shared_array<T, Extent...>(
        *cuke_detail::primitive::shared<array>(where));
  }
  /// The `shared_bytes` of the grid.
  template <class T> std::span<T> dynamic_shared() const {
    check_element<T>();
    return {cuke_detail::primitive::dynamic_shared<T>(),
            shared_bytes_ / sizeof(T)};
  }

  /// Waits for the block, whose threads then see all that each has stored.
  void sync(CUKE_HERE) const { cuke_detail::primitive::sync(where); }
  void sync_warp(CUKE_HERE) const { cuke_detail::primitive::sync_warp(where); }

  /// A bit for each lane that gives true.
  unsigned warp_ballot(bool choice, CUKE_HERE) const {
    return cuke_detail::primitive::vote(where, choice);
  }
  bool warp_any(bool choice, CUKE_HERE) const {
    return warp_ballot(choice, where) != 0;
  }
  bool warp_all(bool choice, CUKE_HERE) const {
    return warp_ballot(!choice, where) == 0;
  }
  /// True for the lowest lane that gets here.
  bool warp_elect(CUKE_HERE) const {
    return unsigned(std::countr_zero(warp_ballot(true, where))) == lane();
  }

  /// The value of the lane `from`, modulo 32. In all four, a lane whose source
  /// is missing keeps its own.
  template <class T> T shuffle(T value, unsigned from, CUKE_HERE) const {
    return cuke_detail::shuffled<source::lane>(where, lane(), value, from);
  }
  template <class T> T shuffle_up(T value, unsigned by, CUKE_HERE) const {
    return cuke_detail::shuffled<source::below>(where, lane(), value, by);
  }
  template <class T> T shuffle_down(T value, unsigned by, CUKE_HERE) const {
    return cuke_detail::shuffled<source::above>(where, lane(), value, by);
  }
  template <class T> T shuffle_xor(T value, unsigned bits, CUKE_HERE) const {
    return cuke_detail::shuffled<source::flipped>(where, lane(), value, bits);
  }

  /// Every lane gets the result. Small types are promoted as for `+`.
  auto warp_sum(auto value, CUKE_HERE) const {
    return cuke_detail::tallied<merge::add>(where, value);
  }
  auto warp_product(auto value, CUKE_HERE) const {
    return cuke_detail::tallied<merge::mul>(where, value);
  }
  auto warp_min(auto value, CUKE_HERE) const {
    return cuke_detail::tallied<merge::min>(where, value);
  }
  auto warp_max(auto value, CUKE_HERE) const {
    return cuke_detail::tallied<merge::max>(where, value);
  }
  auto warp_inclusive_sum(auto value, CUKE_HERE) const {
    return cuke_detail::scanned<merge::add, true>(where, lane(), value);
  }
  auto warp_exclusive_sum(auto value, CUKE_HERE) const {
    return cuke_detail::scanned<merge::add, false>(where, lane(), value);
  }
  auto warp_inclusive_product(auto value, CUKE_HERE) const {
    return cuke_detail::scanned<merge::mul, true>(where, lane(), value);
  }
  auto warp_exclusive_product(auto value, CUKE_HERE) const {
    return cuke_detail::scanned<merge::mul, false>(where, lane(), value);
  }

private:
  template <class Body> friend void launch(const grid &, const Body &);

  thread(const grid &shape, dim3 block, dim3 own)
      : thread_idx(own), block_idx(block), block_dim(shape.threads),
        grid_dim(shape.blocks), shared_bytes_(shape.shared_bytes) {}

  template <class T> static void check_element() {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16,
                  "cuke: shared memory holds numbers and plain structs, "
                  "aligned to at most 16 bytes");
  }

  std::size_t shared_bytes_;
};

/// Runs `body` in each thread of the grid, and returns when all have ended.
/// Throws `std::invalid_argument` if the grid is past a limit.
template <class Body> void launch(const grid &given, const Body &body) {
  static_assert(std::is_invocable_v<const Body &, thread &>,
                "cuke: the body of a launch takes a cuke::thread, and is not "
                "mutable");
  const grid shape = given;
  if (shape.blocks.empty() || shape.threads.empty())
    return;
  cuke_detail::check_limits(shape);
  cuke_detail::primitive::launch(
      shape,
      [&](unsigned block_x, unsigned block_y, unsigned block_z, unsigned x,
          unsigned y, unsigned z) {
        thread self(shape, {block_x, block_y, block_z}, {x, y, z});
        body(self);
      },
      [&](std::size_t fixed_bytes) {
        cuke_detail::check_shared_bytes(shape.shared_bytes + fixed_bytes);
      });
}

/// Calls `body` with `value` as a `std::integral_constant`, so that each of
/// `Choices` gets code of its own. Throws `std::invalid_argument` for another.
template <auto First, auto... Choices, class Value, class Body>
decltype(auto) specialize(Value value, const Body &body) {
  const bool chosen =
      static_cast<index_t>(value) == static_cast<index_t>(First);
  if constexpr (sizeof...(Choices) > 0) {
    if (!chosen)
      return cuke::specialize<Choices...>(value, body);
  } else if (!chosen) {
    cuke_detail::primitive::fail(cuke_detail::error::invalid_argument,
                                 "specialize", "# is not in the list",
                                 static_cast<index_t>(value));
  }
  return body(std::integral_constant<decltype(First), First>());
}

} // namespace cuke

#undef CUKE_HERE

#endif
