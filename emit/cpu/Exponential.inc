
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

// exp(x) = 2^n exp(r), where n is whole and |r| <= ln(2) / 2. A call of the
// library takes a fifth longer, and several times as long if a lane underflows.
template <class V> CUKE_TARGET CUKE_INLINE V exponential(V x) {
  using T = element<V>;
  using known = exp_constants<T>;
  using bits = vec<typename known::bits, lanes<V>>;
  x = max(x, splat<V>(known::lowest));
  // The sum ends in the bits of n + 2 bias, and then in spare ones. Cutting
  // those off finds the nearest n in any rounding mode.
  constexpr int spare = 12;
  constexpr T shift =
      T(3ULL << (known::fraction - spare - 1)) + 2 * known::bias;
  const V sum = min(x, splat<V>(known::highest)) * T(1.4426950408889634) +
                (shift + T(0.5));
  const bits both = bits_as<bits>(sum) >> spare, half = both >> 1;
  const V n = rounded(bits_as<V>(both << spare) - shift);
  const V r = rounded(x - n * known::ln2_head) - n * known::ln2_tail;
  const V near_one = polynomial(r, known::terms) * (r * r) + r + 1;
  // 2^n in two factors, since it may be denormal or too large.
  return rounded(near_one * bits_as<V>(half << known::fraction)) *
         bits_as<V>((both - half) << known::fraction);
}
#else
template <class V> CUKE_INLINE V exponential(V x) {
  if constexpr (sizeof(x[0]) == 4)
    return each_lane([](f32 one) { return __builtin_expf(one); }, x);
  else
    return each_lane([](f64 one) { return __builtin_exp(one); }, x);
}
#endif
