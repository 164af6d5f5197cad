// A function that takes a wide vector must be compiled for a processor that has
// it, so these stand once for each width.
#define CUKE_HELPER CUKE_TARGET CUKE_INLINE

template <class T> CUKE_HELPER T load(ptr p) {
  return *(const typename access_to<T>::typed *)p;
}

template <class T> CUKE_HELPER T load_untyped(ptr p) {
  return *(const typename access_to<T>::untyped *)p;
}

template <class T> CUKE_HELPER void store(ptr p, T value) {
  *(typename access_to<T>::typed *)p = value;
}

template <class T> CUKE_HELPER void store_untyped(ptr p, T value) {
  *(typename access_to<T>::untyped *)p = value;
}

template <class To, class From> CUKE_HELPER To bits_as(From value) {
  return __builtin_bit_cast(To, value);
}

template <class To, class From> CUKE_HELPER To convert(From value) {
  return __builtin_convertvector(value, To);
}

// These wrap round, for signed types too.
template <class T> CUKE_HELPER T add(T a, T b) { return T(u64(a) + u64(b)); }

template <class T> CUKE_HELPER T sub(T a, T b) { return T(u64(a) - u64(b)); }

template <class T> CUKE_HELPER T mul(T a, T b) { return T(u64(a) * u64(b)); }

template <class T> CUKE_HELPER T min(T a, T b) { return b < a ? b : a; }

template <class T> CUKE_HELPER T max(T a, T b) { return a < b ? b : a; }

template <class M, class V> CUKE_HELPER V blend(M mask, V a, V b) {
  return mask ? a : b;
}

// Subtracting zero changes nothing, not even the sign of a zero.
template <class V, class T> CUKE_HELPER V splat(T value) { return value - V{}; }

template <class V, class F, class... More>
CUKE_HELPER V each_lane(F function, V first, More... more) {
  for (int k = 0; k < lanes<V>; ++k)
    first[k] = function(first[k], more[k]...);
  return first;
}

template <class M> CUKE_HELPER bool any(M mask) {
#if CUKE_X86
  if constexpr (sizeof(M) == 16)
    return __builtin_ia32_pmovmskb128((vec<char, 16>)mask);
#if CUKE_WIDTH >= 32
  if constexpr (sizeof(M) == 32)
    return __builtin_ia32_pmovmskb256((vec<char, 32>)mask);
#endif
#if CUKE_WIDTH == 64
  if constexpr (sizeof(M) == 64)
    return __builtin_ia32_cvtb2mask512((vec<char, 64>)mask);
#endif
#endif
  bool found = false;
  for (int k = 0; k < lanes<M>; ++k)
    found |= mask[k] != 0;
  return found;
}

template <class V> CUKE_HELPER V square_root(V x) {
#ifdef __clang__
  return __builtin_elementwise_sqrt(x);
#else
  constexpr bool single = sizeof(x[0]) == 4;
#if CUKE_X86
  if constexpr (sizeof(V) == 16 && single)
    return __builtin_ia32_sqrtps(x);
  if constexpr (sizeof(V) == 16 && !single)
    return __builtin_ia32_sqrtpd(x);
  if constexpr (sizeof(V) > 16) {
    if constexpr (single)
      asm("vsqrtps %0, %0" : "+v"(x));
    else
      asm("vsqrtpd %0, %0" : "+v"(x));
    return x;
  }
#endif
  for (int k = 0; k < lanes<V>; ++k)
    x[k] = single ? __builtin_sqrtf(x[k]) : __builtin_sqrt(x[k]);
  return x;
#endif
}

// a * b + c, rounded once.
template <class V> CUKE_HELPER V fused(V a, V b, V c) {
#ifdef __clang__
  return __builtin_elementwise_fma(a, b, c);
#elif CUKE_X86 && CUKE_WIDTH >= 32
  if constexpr (sizeof(a[0]) == 4)
    asm("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(c) : "v"(a), "v"(b));
  else
    asm("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+v"(c) : "v"(a), "v"(b));
  return c;
#else
  for (int k = 0; k < lanes<V>; ++k)
    c[k] = sizeof(a[0]) == 4 ? __builtin_fmaf(a[k], b[k], c[k])
                             : __builtin_fma(a[k], b[k], c[k]);
  return c;
#endif
}

#if CUKE_MASKS && CUKE_WIDTH == 64
template <class M> CUKE_HELPER u64 bits_of(M mask) {
  if constexpr (sizeof(mask[0]) == 1)
    return __builtin_ia32_cvtb2mask512((vec<char, 64>)mask);
  else if constexpr (sizeof(mask[0]) == 2)
    return __builtin_ia32_cvtw2mask512(mask);
  else if constexpr (sizeof(mask[0]) == 4)
    return __builtin_ia32_cvtd2mask512(mask);
  else
    return __builtin_ia32_cvtq2mask512(mask);
}
#endif

// Touches no lane that is masked off.
template <class V, class M> CUKE_HELPER V load_masked(ptr p, M mask) {
  V result{};
  constexpr int size = sizeof(result[0]);
#if CUKE_MASKS && CUKE_WIDTH >= 32
  // Without this, Zen 5 takes three times as long over a stream of short rows.
  __builtin_prefetch(p);
#endif
#if CUKE_MASKS && CUKE_WIDTH == 64
  if constexpr (sizeof(V) == 64 && size == 4)
    return (V)__builtin_ia32_loaddqusi512_mask(
        (const int *)p, vec<i32, 16>{}, __builtin_ia32_cvtd2mask512(mask));
  if constexpr (sizeof(V) == 64 && size == 8)
    return (V)__builtin_ia32_loaddqudi512_mask(
        (const i64 *)p, vec<i64, 8>{}, __builtin_ia32_cvtq2mask512(mask));
  // The compilers disagree on the types of these builtins.
  if constexpr (sizeof(V) >= 16 && size < 4) {
    asm("vmovdqu%c3 {%1, %0%{%2%}%{z%}|%0%{%2%}%{z%}, %1}"
        : "=v"(result)
        : "m"(*(const typename access_to<V>::untyped *)p), "Yk"(bits_of(mask)),
          "n"(8 * size));
    return result;
  }
#endif
#if CUKE_MASKS && CUKE_WIDTH >= 32
  if constexpr (sizeof(V) == 32 && size == 8)
    return (V)__builtin_ia32_maskloadq256((const vec<i64, 4> *)p,
                                          convert<vec<i64, 4>>(mask));
  if constexpr (sizeof(V) == 32 && size == 4)
    return (V)__builtin_ia32_maskloadd256((const vec<i32, 8> *)p,
                                          convert<vec<i32, 8>>(mask));
  if constexpr (sizeof(V) == 16 && size == 4)
    return (V)__builtin_ia32_maskloadd((const vec<i32, 4> *)p,
                                       convert<vec<i32, 4>>(mask));
#endif
  if (!any(~mask))
    return load_untyped<V>(p);
  for (int k = 0; k < lanes<V>; ++k)
    if (mask[k])
      result[k] = load_untyped<element<V>>(p + k * size);
  return result;
}

template <class V, class M>
CUKE_HELPER void store_masked(ptr p, V value, M mask) {
  constexpr int size = sizeof(value[0]);
#if CUKE_MASKS && CUKE_WIDTH == 64
  if constexpr (sizeof(V) == 64 && size == 4)
    return __builtin_ia32_storedqusi512_mask((int *)p, (vec<i32, 16>)value,
                                             __builtin_ia32_cvtd2mask512(mask));
  if constexpr (sizeof(V) == 64 && size == 8)
    return __builtin_ia32_storedqudi512_mask((i64 *)p, (vec<i64, 8>)value,
                                             __builtin_ia32_cvtq2mask512(mask));
  if constexpr (sizeof(V) >= 16 && size < 4) {
    asm("vmovdqu%c3 {%1, %0%{%2%}|%0%{%2%}, %1}"
        : "+m"(*(typename access_to<V>::untyped *)p)
        : "v"(value), "Yk"(bits_of(mask)), "n"(8 * size));
    return;
  }
#endif
  if (!any(~mask))
    return store_untyped(p, value);
#if CUKE_MASKS && CUKE_WIDTH >= 32
  if constexpr (sizeof(V) == 32 && size == 8)
    return __builtin_ia32_maskstoreq256(
        (vec<i64, 4> *)p, convert<vec<i64, 4>>(mask), (vec<i64, 4>)value);
  if constexpr (sizeof(V) == 32 && size == 4)
    return __builtin_ia32_maskstored256(
        (vec<i32, 8> *)p, convert<vec<i32, 8>>(mask), (vec<i32, 8>)value);
  if constexpr (sizeof(V) == 16 && size == 4)
    return __builtin_ia32_maskstored(
        (vec<i32, 4> *)p, convert<vec<i32, 4>>(mask), (vec<i32, 4>)value);
#endif
  // Lanes that are off go to a spare element, which spares the branches.
  element<V> spare;
  for (int k = 0; k < lanes<V>; ++k)
    store_untyped<element<V>>(mask[k] ? p + k * size : (ptr)&spare, value[k]);
}

// Lane by lane, gathers beat the instruction on most processors.
template <class V, i64 Scale, class I, class... M>
CUKE_HELPER V gather(ptr p, I index, M... mask) {
  V result{};
  element<V> spare{};
#pragma GCC unroll 16
  for (int k = 0; k < lanes<V>; ++k)
    result[k] = load_untyped<element<V>>((mask[k] && ...) ? p + index[k] * Scale
                                                          : (ptr)&spare);
  return result;
}

template <i64 Scale, class V, class I, class... M>
CUKE_HELPER void scatter(V value, ptr p, I index, M... mask) {
  element<V> spare;
#pragma GCC unroll 16
  for (int k = 0; k < lanes<V>; ++k)
    store_untyped<element<V>>(
        (mask[k] && ...) ? p + index[k] * Scale : (ptr)&spare, value[k]);
}

#undef CUKE_HELPER
