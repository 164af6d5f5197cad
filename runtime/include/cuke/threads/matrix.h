/// Fragments: small matrices that the 32 lanes of a warp hold together. All
/// lanes must make each call, alike.
#ifndef CUKE_THREADS_MATRIX_H
#define CUKE_THREADS_MATRIX_H

#include "floats.h"
#include "launch.h"

#include <cassert>

namespace cuke {

enum class layout { row_major, column_major };

} // namespace cuke

namespace cuke_detail {

struct fragments;

template <int Count, class Visit> void unrolled(const Visit &visit) {
  [&]<int... K>(std::integer_sequence<int, K...>) {
    (visit(K), ...);
  }(std::make_integer_sequence<int, Count>());
}

/// A lane holds four runs of `Run` neighbours, in a matrix of 16 lines. A GPU
/// needs the order of PTX's `mma`. Elsewhere lanes take lines, as vectors can.
template <int Run> struct place_in_fragment {
  place_in_fragment(unsigned lane, int run) {
    const bool for_gpu = primitive::for_gpu();
    of_lane_ = for_gpu ? step{lane / 4, lane % 4 * Run}
                       : step{lane % 16, lane / 16 * 4 * Run};
    of_run_ = for_gpu ? step{unsigned(run % 2 * 8), unsigned(run / 2 * 4 * Run)}
                      : step{0, unsigned(run) * Run};
  }

  index_t line() const { return index_t{of_lane_.lines} + of_run_.lines; }
  index_t first() const { return index_t{of_lane_.along} + of_run_.along; }
  /// Of element `k` of the run. Products of 32 bits spare a GPU registers.
  index_t offset(int k, unsigned between_lines, unsigned along) const {
    return index_t{of_lane_.lines * between_lines + of_lane_.along * along} +
           index_t{of_run_.lines * between_lines} +
           index_t{(of_run_.along + unsigned(k)) * along};
  }

private:
  struct step {
    unsigned lines, along;
  } of_lane_, of_run_;
};

/// One side of a product. Its lines are the rows of A, or the columns of B.
template <class T, bool IsLeft> class operand {
  static_assert(is_narrow_float<T>,
                "cuke: fragments multiply half, bfloat16 and tf32");

public:
  /// The length of the sums: A is 16 by `depth`, and B `depth` by 16.
  static constexpr int depth = 32 / sizeof(T);

  void fill(T value) {
    unrolled<4>([&](int run) { set_run(run, [&](int) { return value; }); });
  }

  /// Element (i, j) is `element(i, j)`, rounded to `T`.
  template <class Element>
  void generate(const cuke::thread &t, const Element &element) {
    unrolled<4>([&](int run) {
      const place at(t.lane(), run);
      set_run(run, [&](int k) {
        return IsLeft ? element(at.line(), at.first() + k)
                      : element(at.first() + k, at.line());
      });
    });
  }

  /// `stride` elements lie between rows, or between columns. Both it and
  /// `first` must be multiples of four bytes.
  template <class Source>
  void load(const cuke::thread &t, const Source *first, unsigned stride,
            cuke::layout order = cuke::layout::row_major) {
    const bool by_lines = (order == cuke::layout::row_major) == IsLeft;
    unrolled<4>([&](int run) {
      const place at(t.lane(), run);
      const auto element = [&](int k) {
        return first +
               (by_lines ? at.offset(k, stride, 1) : at.offset(k, 1, stride));
      };
      if (std::same_as<Source, T> && by_lines)
        words_[run] =
            *static_cast<const word *>(static_cast<const void *>(element(0)));
      else
        set_run(run, [&](int k) { return *element(k); });
    });
  }

private:
  friend fragments;
  static constexpr int run_length = depth / 8;
  using place = place_in_fragment<run_length>;
  struct [[gnu::may_alias]] word {
    unsigned bits;
  };

  template <class Element> void set_run(int run, const Element &element) {
    words_[run].bits = T(element(0)).bits;
    if constexpr (run_length == 2)
      words_[run].bits |= unsigned(T(element(1)).bits) << 16;
  }
  float at(int run, int k) const {
    T element;
    element.bits = decltype(element.bits)(words_[run].bits >> 16 * k);
    return element;
  }

  word words_[4];
};

} // namespace cuke_detail

namespace cuke {

template <class T> using matrix_a = cuke_detail::operand<T, true>;
template <class T> using matrix_b = cuke_detail::operand<T, false>;

/// 16 by 16 sums, in `float`.
class accumulator {
public:
  explicit accumulator(float value = 0) { fill(value); }

  void fill(float value) {
    cuke_detail::unrolled<8>([&](int k) { sums_[k] = value; });
  }

  /// Calls `visit(i, j, sum)` for the sums that this lane holds.
  template <class Visit> void each(const thread &t, const Visit &visit) {
    cuke_detail::unrolled<8>([&](int k) {
      const cuke_detail::place_in_fragment<2> at(t.lane(), k / 2);
      visit(at.line(), at.first() + k % 2, sums_[k]);
    });
  }

  template <class Source>
  void load(const thread &t, const Source *first, unsigned stride,
            layout order = layout::row_major) {
    cuke_detail::unrolled<8>(
        [&](int k) { sums_[k] = first[offset(t, k, stride, order)]; });
  }
  /// Rounds to `Target`.
  template <class Target>
  void store(const thread &t, Target *first, unsigned stride,
             layout order = layout::row_major) const {
    cuke_detail::unrolled<8>(
        [&](int k) { first[offset(t, k, stride, order)] = Target(sums_[k]); });
  }

  /// Adds `a` times `b`.
  template <class T>
  void multiply_add(const thread &t, const matrix_a<T> &a, const matrix_b<T> &b,
                    cuke_detail::site where = std::source_location::current());

  /// The sums, rounded, as the left side of another product.
  template <class T> matrix_a<T> as_matrix_a() const;

private:
  friend cuke_detail::fragments;

  static index_t offset(const thread &t, int k, unsigned stride, layout order) {
    const cuke_detail::place_in_fragment<2> at(t.lane(), k / 2);
    return order == layout::row_major ? at.offset(k % 2, stride, 1)
                                      : at.offset(k % 2, 1, stride);
  }

  float sums_[8];
};

} // namespace cuke

namespace cuke_detail {

struct fragments {
  template <class T>
  static void on_tensor_cores(float *sums, const cuke::matrix_a<T> &a,
                              const cuke::matrix_b<T> &b) {
    constexpr auto format = std::same_as<T, cuke::half> ? matrix_format::half
                            : std::same_as<T, cuke::bfloat16>
                                ? matrix_format::bfloat16
                                : matrix_format::tf32;
    unrolled<2>([&](int side) {
      primitive::multiply<format>(
          sums + 4 * side, a.words_[0].bits, a.words_[1].bits, a.words_[2].bits,
          a.words_[3].bits, b.words_[side].bits, b.words_[side + 2].bits);
    });
  }

  template <class T>
  static void through_memory(const site &where, const cuke::thread &t,
                             cuke::accumulator &sums,
                             const cuke::matrix_a<T> &a,
                             const cuke::matrix_b<T> &b) {
    struct by_depth {
      float a[16][16], b[16][16];
    };
    constexpr int depth = cuke::matrix_a<T>::depth, length = depth / 8;
    constexpr unsigned warps = cuke::max_block_threads / cuke::warp_size;
    by_depth &whole = (*primitive::scratch<by_depth[warps]>())[t.warp()];
    unrolled<4 * length>([&](int each) {
      const int run = each / length, k = each % length;
      const place_in_fragment<length> at(t.lane(), run);
      whole.a[at.first() + k][at.line()] = a.at(run, k);
      whole.b[at.first() + k][at.line()] = b.at(run, k);
    });
    primitive::sync_warp(where);
    for (int k = 0; k < depth; ++k)
      sums.each(t, [&](index_t i, index_t j, float &sum) {
        sum += whole.a[k][i] * whole.b[k][j];
      });
    primitive::sync_warp(where);
  }

  template <class T> static cuke::matrix_a<T> rounded(const float *sums) {
    static_assert(sizeof(T) == 2, "cuke: the sums are 16 wide, and tf32 is 8");
    cuke::matrix_a<T> result;
    unrolled<4>([&](int run) {
      result.set_run(run, [&](int k) { return sums[2 * run + k]; });
    });
    return result;
  }
};

} // namespace cuke_detail

template <class T>
void cuke::accumulator::multiply_add(const thread &t, const matrix_a<T> &a,
                                     const matrix_b<T> &b,
                                     cuke_detail::site where) {
  assert(t.block_dim.size() % warp_size == 0 && "fragments need whole warps");
  if (cuke_detail::primitive::for_gpu())
    cuke_detail::fragments::on_tensor_cores(sums_, a, b);
  else
    cuke_detail::fragments::through_memory(where, t, *this, a, b);
}

template <class T> cuke::matrix_a<T> cuke::accumulator::as_matrix_a() const {
  return cuke_detail::fragments::rounded<T>(sums_);
}

#endif
