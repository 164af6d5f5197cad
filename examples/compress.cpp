// An error-bounded compressor for floats, in the style of SZ. It rounds values
// to steps of twice the bound, and packs the differences within each block of
// 32 in as few bits as the largest needs.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so compress.cpp -lcuke_rt
//
// Blocks give different numbers of words, so a scan finds where each begins.
#include "measure.h"
#include <bit>
#include <cstdint>
#include <cuke/cuke.h>

using cuke::index_t;
using cuke::tensor;
using word = std::uint32_t;

constexpr index_t block = 32;

struct packed {
  // Word k of a block holds bit k of each of its differences.
  tensor<word, 1> words;
  tensor<int, 1> widths;
};

// Values must be within 2^30 steps of 0.
[[cuke::kernel]] packed compress(const tensor<float, 2> &blocks, double bound) {
  const auto steps =
      cuke::cast<int>(round(cuke::cast<double>(blocks) / (2 * bound)));
  const auto codes =
      cuke::keep(cuke::stencil(steps, cuke::border::constant(0), [](auto v) {
        const int difference = v(0, 0) - v(0, -1);
        return word(difference) << 1 ^
               word(difference >> 31); // The sign goes last.
      }));
  tensor<int, 1> widths = cuke::map(
      cuke::max<1>(codes), [](word code) { return int(std::bit_width(code)); });
  auto words =
      cuke::concat_map(cuke::offsets(widths), [&](index_t b, index_t bit) {
        word plane = 0;
        for (index_t k = 0; k < block; ++k)
          plane |= (codes(b, k) >> bit & 1) << k;
        return plane;
      });
  return {std::move(words), std::move(widths)};
}

[[cuke::kernel]] tensor<double, 2> expand(const packed &data, double bound) {
  const auto starts = cuke::offsets(data.widths);
  const auto differences = cuke::generate(
      cuke::shape(data.widths.size(), block), [&](index_t b, index_t k) {
        word code = 0;
        for (int bit = 0; bit < data.widths(b); ++bit)
          code |= (data.words(starts(b) + bit) >> k & 1) << bit;
        return int(code >> 1 ^ -(code & 1));
      });
  return cuke::inclusive_scan<1>(differences) * (2 * bound);
}

int main() {
  constexpr double bound = 5e-4;
  const auto signal = cuke::generate(cuke::shape(8192, block), [](index_t b,
                                                                  index_t k) {
    return float(std::sin(double(b * block + k) / 300)) + next_random() / 100;
  });
  packed data;
  tensor<double, 2> restored;
  print_time([&] {
    data = compress(signal, bound);
    restored = expand(data, bound);
  });
  const double error = norm_inf(restored - signal);
  std::printf("%.1f times smaller, and off by at most %.6f\n",
              double(signal.size()) /
                  double(data.words.size() + data.widths.size()),
              error);
  print_checksum(data.words);
  return error <= bound * (1 + 1e-9) ? 0 : 1;
}
