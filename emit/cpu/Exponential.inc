
#if CUKE_X86
// Keeps the user's -ffast-math from merging steps that must round apart.
template <class V> CUKE_TARGET CUKE_INLINE V rounded(V value) {
  asm("" : "+v"(value));
  return value;
}

// Two chains of half the length.
template <class V, class T, int Count>
CUKE_TARGET CUKE_INLINE V polynomial(V x, const T (&terms)[Count]) {
  const V square = x * x;
  V sum = splat<V>(terms[Count - 1]);
  if constexpr (Count % 2 == 0)
    sum = sum * x + terms[Count - 2];
#pragma GCC unroll 8
  for (int k = (Count - 1) / 2 * 2 - 2; k >= 0; k -= 2)
    sum = sum * square + (x * terms[k + 1] + terms[k]);
  return sum;
}

// exp(x) = 2^n (1 + excess), where n is the whole number nearest x / ln(2).
template <class V> struct exp_parts {
  using T = element<V>;
  using known = exp_constants<T>;
  using bits = vec<typename known::bits, lanes<V>>;
  V excess;
  bits biased; // n + 2 bias

  CUKE_TARGET CUKE_INLINE explicit exp_parts(const V &x) {
    // The sum ends in the bits of n + 2 bias, and then in spare ones. Cutting
    // those off finds the nearest n in any rounding mode.
    constexpr int spare = 12;
    constexpr T shift =
        T(3ULL << (known::fraction - spare - 1)) + 2 * known::bias;
    const V sum = min(x, splat<V>(known::highest)) * T(1.4426950408889634) +
                  (shift + T(0.5));
    biased = bits_as<bits>(sum) >> spare;
    const V n = rounded(bits_as<V>(biased << spare) - shift);
    const V r = rounded(x - n * known::ln2_head) - n * known::ln2_tail;
    excess = polynomial(r, known::terms) * (r * r) + r;
  }
};

// A call of the library takes a fifth longer, and several times as long if a
// lane underflows.
template <class V> CUKE_TARGET CUKE_INLINE V exponential(V x) {
  using known = exp_constants<element<V>>;
  const exp_parts<V> parts(max(x, splat<V>(known::lowest)));
  // 2^n in two factors, since it may be denormal or too large.
  const auto half = parts.biased >> 1;
  return rounded((parts.excess + 1) * bits_as<V>(half << known::fraction)) *
         bits_as<V>((parts.biased - half) << known::fraction);
}

template <class V> CUKE_TARGET CUKE_INLINE auto sign_bit(V x) {
  using bits = typename exp_parts<V>::bits;
  return bits_as<bits>(x) & element<bits>(1) << (8 * sizeof(x[0]) - 1);
}

template <class V, class Bits>
CUKE_TARGET CUKE_INLINE V flipped(V x, Bits sign) {
  return bits_as<V>(bits_as<Bits>(x) ^ sign);
}

// For AVX. Under -ffast-math, `/` may go through an estimate.
template <class V> CUKE_TARGET CUKE_INLINE V divided(V a, V b) {
  if constexpr (sizeof(a[0]) == 4)
    asm("vdivps {%1, %0, %0|%0, %0, %1}" : "+v"(a) : "v"(b));
  else
    asm("vdivpd {%1, %0, %0|%0, %0, %1}" : "+v"(a) : "v"(b));
  return a;
}

// tanh(a) = m / (m + 2), where m = exp(2a) - 1. Past 20, that rounds to 1.
template <class V> CUKE_TARGET CUKE_INLINE V hyperbolic_tangent(V x) {
  using known = exp_constants<element<V>>;
  const V a = min(flipped(x, sign_bit(x)), splat<V>(element<V>(20)));
  const exp_parts<V> parts(a + a);
  const V power = bits_as<V>((parts.biased - known::bias) << known::fraction);
  const V m = rounded(power * parts.excess + rounded(power - 1));
  const V size = divided(m, m + 2); // Rounding down may make a zero negative.
  return flipped(size, sign_bit(size) ^ sign_bit(x));
}

// For floats, and processors with FMA. erfc(a) = exp(-a^2) g / (1 + 2a), where
// g stays between 1 and 1.3. With q = a / (a + 2.5), the terms interpolate
// (g - 1) / q in q - 1/2, at the Chebyshev points of a <= 10.1.
template <class V> CUKE_TARGET CUKE_INLINE V complementary_error(V x) {
  constexpr f32 terms[] = {
      0.529676378f, -1.54877949f, 2.30535817f,    -2.088691f,   0.882564723f,
      0.333636314f, -0.54673028f, -0.0561239608f, 0.301435798f, 0.126674145f};
  // At 14, exp gives zero without a denormal on the way.
  const V a = min(flipped(x, sign_bit(x)), splat<V>(14.0f));
  const V q = divided(a, a + 2.5f);
  const V excess = q * polynomial(rounded(q - 0.5f), terms);
  const V square = rounded(a * a), lost = fused(-a, a, square);
  const V bell = rounded(exponential(-square));
  const V tail =
      divided(fused(bell, fused(excess, lost, lost) + excess, bell), a + a + 1);
  return blend(x < 0, 2 - tail, tail);
}
#else
template <class V> CUKE_INLINE V exponential(V x) {
  if constexpr (sizeof(x[0]) == 4)
    return each_lane([](f32 one) { return __builtin_expf(one); }, x);
  else
    return each_lane([](f64 one) { return __builtin_exp(one); }, x);
}
#endif
