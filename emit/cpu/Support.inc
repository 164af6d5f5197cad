// What all generated code starts from.
#if defined(__x86_64__) && !defined(CUKE_PORTABLE_WIDTH)
#define CUKE_X86 1
#define CUKE_TARGET_32 __attribute__((target("avx2,fma")))
#define CUKE_TARGET_64                                                         \
  __attribute__((target("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")))
#define CUKE_VECTOR_CALL(vector, scalar, ...) vector(__VA_ARGS__)
#else
#define CUKE_X86 0
#define CUKE_TARGET_32
#define CUKE_TARGET_64
#define CUKE_VECTOR_CALL(vector, scalar, ...)                                  \
  each_lane([](auto... x) { return scalar(x...); }, __VA_ARGS__)
#endif
#define CUKE_TARGET_16

// Sanitizers do not see the processor's masked loads and stores.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CUKE_MASKS 0
#elif defined(__clang__)
#define CUKE_MASKS                                                             \
  (CUKE_X86 && !__has_feature(address_sanitizer) &&                            \
   !__has_feature(thread_sanitizer))
#else
#define CUKE_MASKS CUKE_X86
#endif

// Generated code computes addresses and conversions that it may never use, and
// lets integers wrap round.
#ifdef __clang__
#define CUKE_SPECULATES                                                        \
  no_sanitize("bounds", "pointer-overflow", "float-cast-overflow",             \
              "float-divide-by-zero", "implicit-conversion",                   \
              "unsigned-integer-overflow", "unsigned-shift-base")
#else
#define CUKE_SPECULATES                                                        \
  no_sanitize("bounds", "pointer-overflow", "float-cast-overflow",             \
              "float-divide-by-zero")
#endif

// Generated code knows memory by its bytes, not by the user's types, so the
// compiler must not look into it from outside.
#ifdef __clang__
#define CUKE_OPAQUE __attribute__((noinline, CUKE_SPECULATES))
#define CUKE_STRICT_FUNCTION
#define CUKE_STRICT_BODY _Pragma("clang fp contract(off)")
#define CUKE_AS_WRITTEN _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define CUKE_OPAQUE __attribute__((noipa, CUKE_SPECULATES))
#define CUKE_STRICT_FUNCTION __attribute__((optimize("fp-contract=off")))
#define CUKE_STRICT_BODY
#define CUKE_AS_WRITTEN
#endif
// Debuggers and sanitizers show the caller of these.
#ifdef __clang__
#define CUKE_INLINE                                                            \
  __attribute__((always_inline, nodebug, CUKE_SPECULATES)) inline
#else
#define CUKE_INLINE                                                            \
  __attribute__((always_inline, artificial, CUKE_SPECULATES)) inline
#endif
#define CUKE_LIBRARY __attribute__((pure, visibility("default")))

namespace __cuke {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;
using flong = long double;
using ptr = char *;

template <class T, int Lanes> struct vector_of {
  typedef T type __attribute__((vector_size(sizeof(T) * Lanes)));
};
template <class T, int Lanes> using vec = typename vector_of<T, Lanes>::type;

template <class T> T copy_of(T);
template <class V> using element = decltype(copy_of(V{}[0]));
template <class V> constexpr int lanes = sizeof(V) / sizeof(element<V>);

template <class T> struct access_to {
  typedef T typed __attribute__((aligned(1)));
  typedef T untyped __attribute__((aligned(1), may_alias));
};

template <class T> struct complex_of;
template <> struct complex_of<f32> {
  using type = _Complex float;
};
template <> struct complex_of<f64> {
  using type = _Complex double;
};
template <> struct complex_of<flong> {
  using type = _Complex long double;
};

// At `lowest`, the factors of 2^n are zero; at `highest`, they overflow. A
// whole number times `ln2_head` is exact. The terms interpolate (exp(r) - 1 -
// r) / r^2 at the Chebyshev points of |r| <= 1.001 ln(2) / 2.
template <class T> struct exp_constants;
template <> struct exp_constants<f32> {
  using bits = u32;
  static constexpr int fraction = 23, bias = 127;
  static constexpr f32 lowest = -176, highest = 89;
  static constexpr f32 ln2_head = 0x1.62e4p-1f, ln2_tail = 1.42860682e-6f;
  static constexpr f32 terms[] = {0.5f, 0.166665767f, 0.0416665542f,
                                  0.00836323288f, 0.00139262508f};
};
template <> struct exp_constants<f64> {
  using bits = u64;
  static constexpr int fraction = 52, bias = 1023;
  static constexpr f64 lowest = -1418, highest = 710;
  static constexpr f64 ln2_head = 0x1.62e42fefa2p-1,
                       ln2_tail = 7.371002565167799e-13;
  static constexpr f64 terms[] = {
      0.5000000000000001,     0.16666666666666669,   0.041666666666623824,
      0.008333333333330039,   0.0013888888917367081, 0.00019841269863171557,
      2.4801521057868204e-05, 2.7557268276905696e-6, 2.7620201591031547e-7,
      2.5100472505694996e-8};
};

template <class T> CUKE_INLINE auto complex(T re, T im) {
  typename complex_of<T>::type z = 0;
  __real__ z = re;
  __imag__ z = im;
  return z;
}

// The two parts of a result share one call, since it is `const`. Each file has
// its own, since flags such as -ffast-math change it.
#define CUKE_COMPLEX(name, result)                                             \
  template <class Z>                                                           \
  __attribute__((const, noinline)) static Z name##_whole(                      \
      Z a, [[maybe_unused]] Z b) {                                             \
    return result;                                                             \
  }                                                                            \
  template <class T> CUKE_INLINE T name##_re(T a, T b, T c = 0, T d = 0) {     \
    return __real__ name##_whole(complex(a, b), complex(c, d));                \
  }                                                                            \
  template <class T> CUKE_INLINE T name##_im(T a, T b, T c = 0, T d = 0) {     \
    return __imag__ name##_whole(complex(a, b), complex(c, d));                \
  }
#define CUKE_COMPLEX_CALL(name)                                                \
  CUKE_COMPLEX(name, sizeof(Z) == 8    ? Z(__builtin_##name##f(a))             \
                     : sizeof(Z) == 16 ? Z(__builtin_##name(a))                \
                                       : Z(__builtin_##name##l(a)))
CUKE_COMPLEX(cmul, (a * b))
CUKE_COMPLEX(cdiv, (a / b))
CUKE_COMPLEX_CALL(cexp)
CUKE_COMPLEX_CALL(clog)
CUKE_COMPLEX_CALL(csqrt)
#undef CUKE_COMPLEX_CALL
#undef CUKE_COMPLEX

template <class T> CUKE_INLINE i64 extent(T low, T high, i64 step) {
  return low < high
             ? i64((u64(high) - u64(low) - 1) / (step > 1 ? step : 1) + 1)
             : 0;
}

CUKE_INLINE bool add_overflows(i64 a, i64 b) {
  return __builtin_add_overflow(a, b, &a);
}

CUKE_INLINE bool mul_overflows(i64 a, i64 b) {
  return __builtin_mul_overflow(a, b, &a);
}

// Adds the bit length of `number` to a size class.
CUKE_INLINE u64 classify(u64 size, i64 number) {
  return size * 67 + (number > 0 ? 64 - __builtin_clzll(number) : 0);
}

struct temporary {
  ptr bytes;
  CUKE_INLINE explicit temporary(i64 size) : bytes(cuke_rt_allocate(size)) {}
  temporary(const temporary &) = delete;
  CUKE_INLINE ~temporary() { cuke_rt_free(bytes); }
};

// Frees the tensors that a region still owns if it throws or is abandoned.
struct tensor_owner {
  void *owned = nullptr;
  tensor_owner() = default;
  tensor_owner(const tensor_owner &) = delete;
  CUKE_INLINE ~tensor_owner() {
    if (owned)
      cuke_rt_tensors_end(owned, true);
  }
  CUKE_INLINE ptr make(i64 size) { return cuke_rt_tensor_make(&owned, size); }
  CUKE_INLINE void hand_over(ptr elements) {
    cuke_rt_tensor_hand_over(&owned, elements);
  }
  CUKE_INLINE void free(ptr elements) {
    hand_over(elements);
    cuke_rt_tensor_free(elements);
  }
  CUKE_INLINE void hand_over_all() {
    cuke_rt_tensors_end(owned, false);
    owned = nullptr;
  }
};

template <class... Numbers>
[[noreturn]] CUKE_INLINE void tensor_error(i64 kind, ptr operation, ptr pattern,
                                           Numbers... numbers) {
  const long all[] = {long(numbers)..., 0};
  cuke_rt_tensor_error(int(kind), operation, pattern, all);
}

template <class... Numbers>
CUKE_INLINE void check(int event, const char *file, unsigned line,
                       const char *name, Numbers... numbers) {
  const i64 all[] = {numbers...};
  cuke_rt_check(event, file, line, name, all);
}

// Each gives what was there, and is sequentially consistent.
template <class T> CUKE_INLINE T atomic_load(ptr p) {
  T old;
  __atomic_load((T *)p, &old, __ATOMIC_SEQ_CST);
  return old;
}

template <class T> CUKE_INLINE T atomic_exchange(T value, ptr p) {
  __atomic_exchange((T *)p, &value, &value, __ATOMIC_SEQ_CST);
  return value;
}

template <class T> CUKE_INLINE T atomic_exchange(T value, ptr p, T expected) {
  __atomic_compare_exchange((T *)p, &expected, &value, false, __ATOMIC_SEQ_CST,
                            __ATOMIC_SEQ_CST);
  return expected;
}

template <class T, class Change>
CUKE_INLINE T atomic_change(ptr p, Change change) {
  T old = atomic_load<T>(p), next;
  do
    next = change(old);
  while (!__atomic_compare_exchange((T *)p, &old, &next, true, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST));
  return old;
}

template <class T> CUKE_INLINE T atomic_add(T value, ptr p) {
  if constexpr (T(0.5) == 0)
    return __atomic_fetch_add((T *)p, value, __ATOMIC_SEQ_CST);
  else
    return atomic_change<T>(p, [=](T old) { return old + value; });
}

template <class T> CUKE_INLINE T atomic_min(T value, ptr p) {
  return atomic_change<T>(p, [=](T old) { return value < old ? value : old; });
}

template <class T> CUKE_INLINE T atomic_max(T value, ptr p) {
  return atomic_change<T>(p, [=](T old) { return old < value ? value : old; });
}

template <class T> CUKE_INLINE T atomic_and(T value, ptr p) {
  return __atomic_fetch_and((T *)p, value, __ATOMIC_SEQ_CST);
}

template <class T> CUKE_INLINE T atomic_or(T value, ptr p) {
  return __atomic_fetch_or((T *)p, value, __ATOMIC_SEQ_CST);
}

template <class T> CUKE_INLINE T atomic_xor(T value, ptr p) {
  return __atomic_fetch_xor((T *)p, value, __ATOMIC_SEQ_CST);
}

using chunk_function = bool (*)(const void *context, i64 chunk);

CUKE_INLINE bool launch(i64 chunks, const void *context, chunk_function body) {
  return chunks == 1 ? body(context, 0)
                     : cuke_rt_parallel(body, context, chunks);
}

CUKE_INLINE chunk_function by_width(unsigned width, chunk_function for_16,
                                    chunk_function for_32,
                                    chunk_function for_64) {
#ifdef CUKE_PORTABLE_WIDTH
  width = CUKE_PORTABLE_WIDTH;
#endif
  return width == 32 ? for_32 : width == 64 ? for_64 : for_16;
}

} // namespace __cuke
