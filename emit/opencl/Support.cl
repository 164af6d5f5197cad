// What the kernels below are written with. The runtime defines runs_on_cpu and
// each has_FEATURE as 0 or 1.
#if has_doubles
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if has_wide_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

typedef char i8;
typedef uchar u8;
typedef short i16;
typedef ushort u16;
typedef uint u32;
typedef long i64;
typedef ulong u64;
typedef ulong ptr;

#define __builtin_expect(value, expected) (value)
#define aligned_to_16 __attribute__((aligned(16)))

// For memory that may be out of alignment, or hold another type.
#define LOOSE(T) typedef struct __attribute__((packed, may_alias)) { T value; } loose_##T;
LOOSE(i8) LOOSE(u8) LOOSE(i16) LOOSE(u16) LOOSE(int) LOOSE(u32) LOOSE(i64) LOOSE(u64) LOOSE(ptr) LOOSE(float)

static u32 my_rank(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
static u32 group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
static u64 group_rank(void) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// The threads along an axis share a loop, so any grid covers any size. On a
// GPU they take turns. On a CPU each takes a run, which can go in vectors.
#if runs_on_cpu
static i64 start_of_run(i64 count, u32 axis, u64 thread) {
  const i64 length = (max(count, 0l) + get_global_size(axis) - 1) / get_global_size(axis);
  return min(length * (i64)thread, count);
}
#define for_share(i, count, axis)                                                                    \
  for (i64 i = start_of_run(count, axis, get_global_id(axis)),                                       \
           i##_end = start_of_run(count, axis, get_global_id(axis) + 1); i < i##_end; ++i)
#define in_any_order _Pragma("clang loop vectorize(assume_safety)")
#else
#define for_share(i, count, axis) for (i64 i = get_global_id(axis); i < (count); i += get_global_size(axis))
#define in_any_order
#endif

// PoCL 3.1 puts x[i * 3 % 64] in vectors as if it were x[i * 3]. No compiler
// can see that this address is even.
#define unseen(index) ((index) ^ (i64)(scratch_address & 1))

// How many of low, low + step, ... lie below high.
#define EXTENT(T)                                                                                    \
  static i64 extent_##T(T low, T high, i64 step) {                                                   \
    return low < high ? ((u64)high - (u64)low - 1) / max(step, 1l) + 1 : 0;                          \
  }
EXTENT(i64) EXTENT(u64)

static int any_in_group(local int *flag, int mine) {
  if (my_rank() == 0)
    *flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (mine)
    atomic_or(flag, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int found = *flag;
  barrier(CLK_LOCAL_MEM_FENCE);
  return found;
}

// As in C and C++, a product that should be infinite is not left as two NaNs.
// `tamed` keeps only the direction of an infinite number, and drops any NaN.
#define COMPLEX_PRODUCT(T)                                                                           \
  static T##2 tamed_##T(T re, T im) {                                                                \
    if (isinf(re) || isinf(im))                                                                      \
      return (T##2)(copysign((T)isinf(re), re), copysign((T)isinf(im), im));                         \
    return (T##2)(re == re ? re : copysign((T)0, re), im == im ? im : copysign((T)0, im));           \
  }                                                                                                  \
  static T##2 complex_product_##T(T a, T b, T c, T d) {                                              \
    _Pragma("OPENCL FP_CONTRACT OFF")                                                                \
    const T ac = a * c, bd = b * d, ad = a * d, bc = b * c;                                          \
    const T##2 plain = (T##2)(ac - bd, ad + bc);                                                     \
    if (plain.x == plain.x || plain.y == plain.y ||                                                  \
        !any(isinf((T##8)(a, b, c, d, ac, bd, ad, bc))))                                             \
      return plain;                                                                                  \
    const T##2 x = tamed_##T(a, b), y = tamed_##T(c, d);                                             \
    return (T)INFINITY * (T##2)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);                       \
  }
COMPLEX_PRODUCT(float)

#define ATOMIC_ADD(space, T, Word, swap_if)                                                          \
  static T add_##space##_##T(volatile space T *p, T amount) {                                        \
    Word seen = 0, expected;                                                                         \
    do {                                                                                             \
      expected = seen;                                                                               \
      seen = swap_if((volatile space Word *)p, expected, as_##Word(as_##T(expected) + amount));      \
    } while (seen != expected);                                                                      \
    return as_##T(seen);                                                                             \
  }
ATOMIC_ADD(global, float, uint, atomic_cmpxchg)
ATOMIC_ADD(local, float, uint, atomic_cmpxchg)

#if has_doubles
LOOSE(double)
COMPLEX_PRODUCT(double)
#endif
#if has_doubles && has_wide_atomics
ATOMIC_ADD(global, double, ulong, atom_cmpxchg)
ATOMIC_ADD(local, double, ulong, atom_cmpxchg)
#endif

// The runtime gives each launch this, with room after it.
typedef struct { u32 unused, failed; } Scratch;

#if has_wide_atomics
// The bytes of an array that an inspector has found to be used. A thread keeps
// the range that it has seen, and widens the common one when it ends.
typedef struct { i64 low, high; u64 granules; i64 origin, shift; } Reach;
#define nothing_seen (long2)(LONG_MAX, LONG_MIN)

static void touch(global Scratch *scratch, u64 scratch_address, int which, long2 *seen, i64 from, i64 to) {
  const global Reach *const reach = (global Reach *)(scratch + 1) + which;
  if (!reach->granules) {
    *seen = (long2)(min((*seen).x, from), max((*seen).y, to));
    return;
  }
  global u8 *const granules = (global u8 *)scratch + (reach->granules - scratch_address);
  for (i64 k = (from - reach->origin) >> reach->shift; k <= (to - 1 - reach->origin) >> reach->shift; ++k)
    granules[k] = 1;
}

static void widen(global Scratch *scratch, int which, long2 seen) {
  global Reach *const reach = (global Reach *)(scratch + 1) + which;
  if (seen.x < seen.y) {
    atom_min(&reach->low, seen.x);
    atom_max(&reach->high, seen.y);
  }
}
#endif
