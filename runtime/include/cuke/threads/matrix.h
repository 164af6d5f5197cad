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
    if (primitive::for_gpu()) {
      line = index_t{lane / 4} + 8 * (run % 2);
      first = Run * (index_t{lane % 4} + 4 * (run / 2));
    } else {
      line = lane % 16;
      first = Run * (index_t{lane / 16} * 4 + run);
    }
  }
  index_t line, first;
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
        return IsLeft ? element(at.line, at.first + k)
                      : element(at.first + k, at.line);
      });
    });
  }

  /// `stride` elements lie between rows, or between columns. Both it and
  /// `first` must be multiples of four bytes.
  template <class Source>
  void load(const cuke::thread &t, const Source *first, cuke::index_t stride,
            cuke::layout order = cuke::layout::row_major) {
    const bool by_rows = order == cuke::layout::row_major;
    if (std::same_as<Source, T> && by_rows == IsLeft)
      unrolled<4>([&](int run) {
        const place at(t.lane(), run);
        words_[run] = *static_cast<const word *>(
            static_cast<const void *>(first + at.line * stride + at.first));
      });
    else
      generate(t, [&](cuke::index_t i, cuke::index_t j) {
        return first[by_rows ? i * stride + j : j * stride + i];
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
      visit(at.line, at.first + k % 2, sums_[k]);
    });
  }

  template <class Source>
  void load(const thread &t, const Source *first, index_t stride,
            layout order = layout::row_major) {
    each(t, [&](index_t i, index_t j, float &sum) {
      sum = first[order == layout::row_major ? i * stride + j : j * stride + i];
    });
  }
  /// Rounds to `Target`.
  template <class Target>
  void store(const thread &t, Target *first, index_t stride,
             layout order = layout::row_major) const {
    accumulator(*this).each(t, [&](index_t i, index_t j, float sum) {
      first[order == layout::row_major ? i * stride + j : j * stride + i] =
          Target(sum);
    });
  }

  /// Adds `a` times `b`.
  template <class T>
  void multiply_add(const thread &t, const matrix_a<T> &a, const matrix_b<T> &b,
                    cuke_detail::site where = std::source_location::current());

  /// The sums, rounded, as the left side of another product.
  template <class T> matrix_a<T> as_matrix_a() const;

private:
  friend cuke_detail::fragments;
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
      whole.a[at.first + k][at.line] = a.at(run, k);
      whole.b[at.first + k][at.line] = b.at(run, k);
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
