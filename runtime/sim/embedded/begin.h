// Lets a host compiler take CUDA source, for sim to run:
//
//   cuke/device_abi.h
//   this text
//   the CUDA source, which lands in __cuke::sim
//   end.h
//   const cuke_rt_sim_kernel kernels[] = {
//       ::__cuke::sim::table_entry<::__cuke::sim::NAME>("NAME"), {}};
//
// Under -Wall, GCC 12 warns of `#pragma unroll` whatever a diagnostic pragma
// says, so those lines are best left out of the source.

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): the names are
// CUDA's.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC visibility push(hidden)

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#else
#pragma GCC push_options
#pragma GCC optimize("fp-contract=off")
#endif

#pragma push_macro("__device__")
#pragma push_macro("__forceinline__")
#pragma push_macro("__global__")
#pragma push_macro("__launch_bounds__")
#pragma push_macro("__shared__")
#undef __device__
#undef __forceinline__
#undef __global__
#undef __launch_bounds__
#undef __shared__
#define __device__
#define __forceinline__ inline
// A kernel computes numbers and addresses that it may never use.
#define __global__                                                             \
  __attribute__((no_sanitize("bounds", "float-cast-overflow",                  \
                             "pointer-overflow",                               \
                             "signed-integer-overflow"))) inline
#define __launch_bounds__(...)
// One block runs at a time. The section lets sim poison these between blocks;
// GCC cannot give one to a variable of a template or an inline function.
#ifdef __clang__
#define __shared__ __attribute__((section("__cuke_shared"))) static
#else
#define __shared__ static
#endif

namespace __cuke::sim {

// One thread runs at a time, in the whole process.
inline cuke_rt_sim_dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace detail {

inline const cuke_rt_sim_thread *running;

// The linker defines these, if the section exists.
extern "C" char __start___cuke_shared[]
    __attribute__((weak, visibility("hidden")));
extern "C" char __stop___cuke_shared[]
    __attribute__((weak, visibility("hidden")));

template <class T> inline T read(const void *bytes) {
  T value;
  __builtin_memcpy(static_cast<void *>(&value), bytes, sizeof value);
  return value;
}

template <auto Kernel> struct thunk;
template <class... Parameters, void (*Kernel)(Parameters...)>
struct thunk<Kernel> {
  static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};

  template <unsigned... Known>
  __attribute__((always_inline)) static void call(void *const *arguments) {
    if constexpr (sizeof...(Known) < sizeof...(Parameters))
      call<Known..., sizeof...(Known)>(arguments);
    else
      Kernel(detail::read<Parameters>(arguments[Known])...);
  }

  static void run(void *const *arguments, const cuke_rt_sim_thread *thread) {
    running = thread;
    threadIdx = thread->thread_idx;
    blockIdx = thread->block_idx;
    blockDim = thread->block_dim;
    gridDim = thread->grid_dim;
    call<>(arguments);
  }
};

template <class T>
inline T sync_warp(cuke_rt_sim_warp_op op, unsigned mask, T value,
                   unsigned operand, int width, unsigned line) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = running->sync_warp(op, mask, bits, operand, width, line);
  threadIdx = running->thread_idx;
  return detail::read<T>(&bits);
}

// Hides a product from the compiler, whatever its flags say about contraction.
template <class T> inline T rounded(T value) {
  __asm__("" : "+m"(value));
  return value;
}

} // namespace detail

template <auto Kernel>
constexpr cuke_rt_sim_kernel table_entry(const char *name) {
  return {name, detail::thunk<Kernel>::run, detail::thunk<Kernel>::sizes,
          detail::__start___cuke_shared, detail::__stop___cuke_shared};
}

// What two files call by one name need not be the same.
namespace {

inline void __syncthreads(unsigned line = __builtin_LINE()) {
  detail::running->sync_block(line);
  threadIdx = detail::running->thread_idx;
}

inline void __syncwarp(unsigned mask = ~0u, unsigned line = __builtin_LINE()) {
  detail::sync_warp(cuke_rt_sim_syncwarp, mask, 0, 0, 32, line);
}

// Threads take turns only where they wait, so each sees every earlier store,
// and an atomic needs no lock.
inline void __threadfence() {}
inline void __threadfence_block() {}

inline unsigned __ballot_sync(unsigned mask, bool choice,
                              unsigned line = __builtin_LINE()) {
  return detail::sync_warp(cuke_rt_sim_ballot, mask, unsigned(choice), 0, 32,
                           line);
}

// Stands for `extern __shared__`, which no macro can give a meaning.
inline char *dynamic_shared() {
  alignas(16) __shared__ char bytes[48 << 10];
  return bytes;
}

template <class T> inline T __ldcg(const T *address) { return *address; }

inline void *memcpy(void *to, const void *from, decltype(sizeof 0) size) {
  return __builtin_memcpy(to, from, size);
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline double __dadd_rn(double a, double b) { return a + b; }
inline float __fmul_rn(float a, float b) { return detail::rounded(a * b); }
inline double __dmul_rn(double a, double b) { return detail::rounded(a * b); }

#define __CUKE_SHUFFLE(T, op)                                                  \
  inline T __##op##_sync(unsigned mask, T value, unsigned operand,             \
                         int width = 32, unsigned line = __builtin_LINE()) {   \
    return detail::sync_warp(cuke_rt_sim_##op, mask, value, operand, width,    \
                             line);                                            \
  }
#define __CUKE_SHUFFLES(T)                                                     \
  __CUKE_SHUFFLE(T, shfl)                                                      \
  __CUKE_SHUFFLE(T, shfl_up)                                                   \
  __CUKE_SHUFFLE(T, shfl_down)                                                 \
  __CUKE_SHUFFLE(T, shfl_xor)
__CUKE_SHUFFLES(int)
__CUKE_SHUFFLES(unsigned)
__CUKE_SHUFFLES(long)
__CUKE_SHUFFLES(unsigned long)
__CUKE_SHUFFLES(long long)
__CUKE_SHUFFLES(unsigned long long)
__CUKE_SHUFFLES(float)
__CUKE_SHUFFLES(double)
#undef __CUKE_SHUFFLES
#undef __CUKE_SHUFFLE

// Each has the types that CUDA gives it, and no more.
#define __CUKE_ATOMIC(name, T, result)                                         \
  inline T name(T *address, T value) {                                         \
    const T old = *address;                                                    \
    *address = result;                                                         \
    return old;                                                                \
  }
#define __CUKE_ATOMICS(name, result)                                           \
  __CUKE_ATOMIC(name, int, result)                                             \
  __CUKE_ATOMIC(name, unsigned, result)                                        \
  __CUKE_ATOMIC(name, unsigned long long, result)                              \
  __CUKE_ATOMIC(name, long long, result)
__CUKE_ATOMIC(atomicAdd, int, unsigned(old) + value)
__CUKE_ATOMIC(atomicAdd, unsigned, old + value)
__CUKE_ATOMIC(atomicAdd, unsigned long long, old + value)
__CUKE_ATOMIC(atomicAdd, float, old + value)
__CUKE_ATOMIC(atomicAdd, double, old + value)
__CUKE_ATOMIC(atomicSub, int, unsigned(old) - value)
__CUKE_ATOMIC(atomicSub, unsigned, old - value)
__CUKE_ATOMIC(atomicInc, unsigned, (old >= value ? 0 : old + 1))
__CUKE_ATOMICS(atomicMin, (value < old ? value : old))
__CUKE_ATOMICS(atomicMax, (value > old ? value : old))
__CUKE_ATOMICS(atomicAnd, (old & value))
__CUKE_ATOMICS(atomicOr, (old | value))
__CUKE_ATOMICS(atomicXor, (old ^ value))
template <class T> inline T atomicCAS(T *address, T expected, T value) {
  const T old = detail::read<T>(address);
  if (old == expected)
    memcpy(address, &value, sizeof value);
  return old;
}
template <class T> inline T atomicExch(T *address, T value) {
  return atomicCAS(address, detail::read<T>(address), value);
}
#undef __CUKE_ATOMICS
#undef __CUKE_ATOMIC

// These may set errno, which sim puts back after a launch.
#define __CUKE_MATH(name, parameters, arguments)                               \
  inline float name##f parameters(float) {                                     \
    return __builtin_##name##f arguments;                                      \
  }                                                                            \
  inline float name parameters(float) { return name##f arguments; }            \
  inline double name parameters(double) { return __builtin_##name arguments; }
#define __CUKE_X(T) (T x)
#define __CUKE_XN(T) (T x, int n)
#define __CUKE_XY(T) (T x, T y)
#define __CUKE_XYZ(T) (T x, T y, T z)
#define __CUKE_UNARY(name) __CUKE_MATH(name, __CUKE_X, (x))
#define __CUKE_BINARY(name) __CUKE_MATH(name, __CUKE_XY, (x, y))
__CUKE_UNARY(acos)
__CUKE_UNARY(acosh)
__CUKE_UNARY(asin)
__CUKE_UNARY(asinh)
__CUKE_UNARY(atan)
__CUKE_UNARY(atanh)
__CUKE_UNARY(cbrt)
__CUKE_UNARY(ceil)
__CUKE_UNARY(cos)
__CUKE_UNARY(cosh)
__CUKE_UNARY(erf)
__CUKE_UNARY(erfc)
__CUKE_UNARY(exp)
__CUKE_UNARY(exp2)
__CUKE_UNARY(expm1)
__CUKE_UNARY(fabs)
__CUKE_UNARY(floor)
__CUKE_UNARY(lgamma)
__CUKE_UNARY(log)
__CUKE_UNARY(log10)
__CUKE_UNARY(log1p)
__CUKE_UNARY(log2)
__CUKE_UNARY(logb)
__CUKE_UNARY(nearbyint)
__CUKE_UNARY(rint)
__CUKE_UNARY(round)
__CUKE_UNARY(sin)
__CUKE_UNARY(sinh)
__CUKE_UNARY(sqrt)
__CUKE_UNARY(tan)
__CUKE_UNARY(tanh)
__CUKE_UNARY(tgamma)
__CUKE_UNARY(trunc)
__CUKE_BINARY(atan2)
__CUKE_BINARY(copysign)
__CUKE_BINARY(fdim)
__CUKE_BINARY(fmax)
__CUKE_BINARY(fmin)
__CUKE_BINARY(fmod)
__CUKE_BINARY(hypot)
__CUKE_BINARY(nextafter)
__CUKE_BINARY(pow)
__CUKE_BINARY(remainder)
__CUKE_MATH(fma, __CUKE_XYZ, (x, y, z))
__CUKE_MATH(ldexp, __CUKE_XN, (x, n))
__CUKE_MATH(scalbn, __CUKE_XN, (x, n))
#undef __CUKE_BINARY
#undef __CUKE_UNARY
#undef __CUKE_XYZ
#undef __CUKE_XY
#undef __CUKE_XN
#undef __CUKE_X
#undef __CUKE_MATH
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
