/// Packs the flagged elements of an array together, without a branch.
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <cuke/abi.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace cuke::runtime {
namespace {

struct Compaction {
  long long Left;
  const char *From, *Flags;
  char *To;

  void advance(unsigned Size, long long Read, long long Kept) {
    Left -= Read;
    Flags += Read;
    From += Read * Size;
    To += Kept * Size;
  }
};

template <unsigned Size> Compaction compactOneByOne(Compaction At) {
  while (At.Left > 0) {
    std::memmove(At.To, At.From, Size);
    At.advance(Size, 1, *At.Flags);
  }
  return At;
}

#ifdef __x86_64__
/// A bit for each of the next \p Count flags.
template <unsigned Count> unsigned flagBits(const char *Flags) {
  __m128i Bytes = _mm_setzero_si128();
  std::memcpy(&Bytes, Flags, Count);
  return _mm_movemask_epi8(_mm_slli_epi64(Bytes, 7));
}

template <unsigned Size>
[[gnu::target("avx512f")]] Compaction compactWithAvx512(Compaction At) {
  constexpr unsigned Lanes = 64 / Size;
  while (At.Left >= Lanes) {
    const unsigned Bits = flagBits<Lanes>(At.Flags);
    const __m512i All = _mm512_loadu_si512(At.From);
    _mm512_storeu_si512(At.To,
                        Size == 4 ? _mm512_mask_compress_epi32(All, Bits, All)
                                  : _mm512_mask_compress_epi64(All, Bits, All));
    At.advance(Size, Lanes, std::popcount(Bits));
  }
  return At;
}

/// For each set of flags, the 32-bit lanes to keep, a byte for each.
template <unsigned Size>
constexpr auto KeptLanes = [] {
  std::array<uint64_t, 1 << 32 / Size> Table{};
  for (unsigned Bits = 0; Bits < Table.size(); ++Bits)
    for (unsigned Lane = 8; Lane-- > 0;)
      if (Bits >> Lane / (Size / 4) & 1)
        Table[Bits] = Table[Bits] << 8 | Lane;
  return Table;
}();

template <unsigned Size>
[[gnu::target("avx2")]] Compaction compactWithAvx2(Compaction At) {
  constexpr unsigned Lanes = 32 / Size;
  while (At.Left >= Lanes) {
    const unsigned Bits = flagBits<Lanes>(At.Flags);
    const __m256i Order =
        _mm256_cvtepu8_epi32(_mm_loadu_si64(&KeptLanes<Size>[Bits]));
    const __m256i All =
        _mm256_loadu_si256(reinterpret_cast<const __m256i *>(At.From));
    _mm256_storeu_si256(reinterpret_cast<__m256i *>(At.To),
                        _mm256_permutevar8x32_epi32(All, Order));
    At.advance(Size, Lanes, std::popcount(Bits));
  }
  return At;
}
#endif

template <unsigned Size> long long compact(Compaction At) {
  const char *Start = At.To;
#ifdef __x86_64__
  if constexpr (Size >= 4) {
    const unsigned Width = cuke_rt_settings() & cuke_rt_width_mask;
    if (Width > 16)
      At =
          Width == 64 ? compactWithAvx512<Size>(At) : compactWithAvx2<Size>(At);
  }
#endif
  return (compactOneByOne<Size>(At).To - Start) / Size;
}

} // namespace
} // namespace cuke::runtime

long long cuke_rt_compact(long long Count, const char *From, const char *Flags,
                          char *To, unsigned ElementSize) noexcept {
  using namespace cuke::runtime;
  constexpr std::array BySize = {compact<1>, compact<2>, compact<4>,
                                 compact<8>};
  return BySize[std::countr_zero(ElementSize)]({Count, From, Flags, To});
}
