/// What the plugin knows by name about threads, in plugin/Threads.cpp, and what
/// each of those functions does without it.
#ifndef CUKE_THREADS_PRIMITIVES_H
#define CUKE_THREADS_PRIMITIVES_H

#include "team.h"

#include <atomic>
#include <cmath>

namespace cuke_detail {

/// The values of these three are part of the IR.
enum class source : int { lane, above, below, flipped };
enum class merge : int { add = 0, mul = 1, min = 5, max = 6 };
enum class matrix_format : int { half, bfloat16, tf32 };

template <merge How, class T> T merged(T a, T b) {
  if constexpr (How == merge::add || How == merge::mul) {
    using wrapping = std::conditional_t<std::integral<T>, std::size_t, T>;
    return How == merge::add ? T(wrapping(a) + wrapping(b))
                             : T(wrapping(a) * wrapping(b));
  } else if constexpr (std::floating_point<T>) {
    return How == merge::min ? std::fmin(a, b) : std::fmax(a, b);
  } else {
    return (How == merge::min ? b < a : a < b) ? b : a;
  }
}

/// The lane that `lane` reads from: itself, if the other would be out of range.
inline unsigned source_lane(source from, unsigned lane, unsigned operand) {
  const unsigned other = from == source::lane    ? operand
                         : from == source::above ? lane + operand
                         : from == source::below ? lane - operand
                                                 : lane ^ operand;
  return other < cuke::warp_size ? other : lane;
}

/// Gives `mine` as `Finish` leaves it, which sees the values of all lanes.
template <class Finish, class T> T meet(const site &where, T mine, Finish) {
  team::current()->wait(
      where,
      [](void *const *lanes) {
        T *typed[cuke::warp_size];
        for (unsigned lane = 0; lane < cuke::warp_size; ++lane)
          typed[lane] = static_cast<T *>(lanes[lane]);
        Finish()(typed);
      },
      &mine);
  return mine;
}

namespace primitive {

/// `run` takes the three indices of a block and of a thread. The plugin has
/// `reserve` check the bytes of the arrays of fixed size first.
template <class Run, class Reserve>
void launch(const cuke::grid &shape, const Run &run, const Reserve &) {
  team threads(
      shape,
      [](const void *closure, cuke::dim3 block, cuke::dim3 own) {
        (*static_cast<const Run *>(closure))(block.x, block.y, block.z, own.x,
                                             own.y, own.z);
      },
      &run);
  for (unsigned z = 0; z < shape.blocks.z; ++z)
    for (unsigned y = 0; y < shape.blocks.y; ++y)
      for (unsigned x = 0; x < shape.blocks.x; ++x)
        threads.run_block({x, y, z});
}

/// The block's one `Array` for this place in the user's code.
template <class Array> Array *shared(const site &where) {
  static char type;
  return static_cast<Array *>(
      team::current()->shared.find(where, &type, sizeof(Array), true));
}

/// The same for the library's own use off a GPU, where it takes from no limit.
template <class Array> Array *scratch() {
  static char type;
  return static_cast<Array *>(
      team::current()->shared.find({}, &type, sizeof(Array), false));
}

template <class T> T *dynamic_shared() {
  return static_cast<T *>(team::current()->shared.dynamic());
}

inline void sync(const site &where) { team::current()->wait(where); }

inline void sync_warp(const site &where) {
  meet(where, false, [](bool *const *) {});
}

/// A bit for each lane that takes part and gives true.
inline unsigned vote(const site &where, bool choice) {
  return meet(where, unsigned(choice), [](unsigned *const *lanes) {
    unsigned bits = 0;
    for (unsigned lane = 0; lane < cuke::warp_size; ++lane)
      bits |= lanes[lane] ? *lanes[lane] << lane : 0;
    for (unsigned lane = 0; lane < cuke::warp_size; ++lane)
      if (lanes[lane])
        *lanes[lane] = bits;
  });
}

/// Whether the compiler can tell that all 32 lanes get here together.
inline bool warp_is_surely_whole() { return false; }

/// The value of the `source_lane`; unspecified if that takes no part. `T` is a
/// number of 32 or 64 bits, and `operand` is below 32.
template <source From, class T>
T exchange(const site &where, T value, unsigned operand) {
  struct offer {
    T given, received;
    unsigned operand;
  };
  return meet(where, offer{value, value, operand},
              [](offer *const *lanes) {
                for (unsigned lane = 0; lane < cuke::warp_size; ++lane)
                  if (offer *own = lanes[lane])
                    if (const offer *other =
                            lanes[source_lane(From, lane, own->operand)])
                      own->received = other->given;
              })
      .received;
}

/// Merges lanes 16 apart, then 8 apart, and so on, on every device.
template <merge How, class T> T tally(const site &where, T value) {
  return meet(where, value, [](T *const *lanes) {
    T *part[cuke::warp_size];
    std::memcpy(part, lanes, sizeof part);
    for (unsigned gap = cuke::warp_size / 2; gap > 0; gap /= 2)
      for (unsigned lane = 0; lane < gap; ++lane)
        if (!part[lane])
          part[lane] = part[lane + gap];
        else if (part[lane + gap])
          *part[lane] = merged<How>(*part[lane], *part[lane + gap]);
    for (unsigned lane = 0; lane < cuke::warp_size; ++lane)
      if (lanes[lane])
        *lanes[lane] = *part[0];
  });
}

/// Lowers or raises an integer in one step, and gives what it was.
template <merge How, class T> T atomic_extreme(T *place, T value) {
  const std::atomic_ref<T> target(*place);
  T old = target.load();
  while (!target.compare_exchange_weak(old, merged<How>(old, value))) {
  }
  return old;
}

/// Whether this is code for a GPU, or for the host that launches it.
inline bool for_gpu() { return false; }

/// One `mma` of PTX, with eight columns, on a lane's registers. Only code
/// `for_gpu` gets here.
template <matrix_format Format>
void multiply(float * /*sums*/, unsigned /*a0*/, unsigned /*a1*/,
              unsigned /*a2*/, unsigned /*a3*/, unsigned /*b0*/,
              unsigned /*b1*/) {
  std::abort();
}

} // namespace primitive
} // namespace cuke_detail

#endif
