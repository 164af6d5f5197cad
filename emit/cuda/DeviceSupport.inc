// What the kernels below are written with.
using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using ptr = char *;

// Each loop strides over one axis of the grid, so any grid covers any size.
__device__ inline i64 first_x() { return i64(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline i64 first_y() { return i64(blockIdx.y) * blockDim.y + threadIdx.y; }
__device__ inline i64 first_z() { return blockIdx.z; }
__device__ inline i64 stride_x() { return i64(gridDim.x) * blockDim.x; }
__device__ inline i64 stride_y() { return i64(gridDim.y) * blockDim.y; }
__device__ inline i64 stride_z() { return gridDim.z; }

// These wrap round, for signed types too.
template <class T> __device__ inline T add(T a, T b) { return T(u64(a) + u64(b)); }
template <class T> __device__ inline T sub(T a, T b) { return T(u64(a) - u64(b)); }
template <class T> __device__ inline T mul(T a, T b) { return T(u64(a) * u64(b)); }

template <class T> __device__ inline T least(T a, T b) { return b < a ? b : a; }
template <class T> __device__ inline T greatest(T a, T b) { return a < b ? b : a; }

// How many of low, low + step, ... lie below high.
template <class T> __device__ inline i64 extent(T low, T high, i64 step) {
  return low < high ? i64((u64(high) - u64(low) - 1) / greatest(step, 1ll) + 1) : 0;
}

template <class To, class From> __device__ inline To bits_as(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

// Rounded by itself, and never fused with an addition.
__device__ inline float product(float a, float b) { return __fmul_rn(a, b); }
__device__ inline double product(double a, double b) { return __dmul_rn(a, b); }

template <class T> struct Complex { T re, im; };

template <class T> __device__ inline bool is_infinite(T x) { return fabs(x) == T(bits_as<float>(0x7f800000)); }

// Keeps only the direction of an infinite number, and drops any NaN part.
template <class T> __device__ inline Complex<T> tamed(Complex<T> z) {
  if (is_infinite(z.re) || is_infinite(z.im))
    return {copysign(T(is_infinite(z.re)), z.re), copysign(T(is_infinite(z.im)), z.im)};
  return {z.re == z.re ? z.re : copysign(T(0), z.re), z.im == z.im ? z.im : copysign(T(0), z.im)};
}

// As in C and C++, a product that should be infinite is not left as two NaNs.
template <class T> __device__ inline Complex<T> complex_product(T a, T b, T c, T d) {
  const T ac = product(a, c), bd = product(b, d), ad = product(a, d), bc = product(b, c);
  const Complex<T> plain = {ac - bd, ad + bc};
  if (plain.re == plain.re || plain.im == plain.im)
    return plain;
  if (!(is_infinite(a) || is_infinite(b) || is_infinite(c) || is_infinite(d) ||
        is_infinite(ac) || is_infinite(bd) || is_infinite(ad) || is_infinite(bc)))
    return plain;
  const Complex<T> x = tamed<T>({a, b}), y = tamed<T>({c, d});
  const T infinity = bits_as<float>(0x7f800000);
  return {infinity * (x.re * y.re - x.im * y.im), infinity * (x.re * y.im + x.im * y.re)};
}

// For memory that holds several types.
template <class T> __device__ inline T *elements(ptr p) { return reinterpret_cast<T *>(p); }

// For memory that may be out of alignment, or hold another type.
template <class T> __device__ inline T load_bytes(const char *p) {
  T value;
  memcpy(&value, p, sizeof value);
  return value;
}

template <class T> __device__ inline void store_bytes(char *p, T value) {
  memcpy(p, &value, sizeof value);
}

template <u32 Bytes, class T> __device__ inline T *aligned(T *p) {
  return static_cast<T *>(__builtin_assume_aligned(p, Bytes));
}

// The runtime gives each launch this, with room after it.
struct Scratch {
  u32 blocks_done;
  u32 failed;

  template <class T> __device__ T *room() { return reinterpret_cast<T *>(this + 1); }
};

// The bytes of an array that an inspector has found to be used.
struct Reach {
  i64 low, high;
  u8 *granules;
  i64 origin, shift;

  __device__ void touch(i64 from, i64 to) {
    if (granules) {
      for (i64 k = (from - origin) >> shift; k <= (to - 1 - origin) >> shift; ++k)
        granules[k] = 1;
      return;
    }
    // Most calls widen nothing, and so need no atomic.
    if (from < __ldcg(&low))
      atomicMin(&low, from);
    if (to > __ldcg(&high))
      atomicMax(&high, to);
  }
};

// A team is a row of a block: up to 32 threads of one warp, or the whole block.
__device__ inline u32 rank_in_block() { return threadIdx.y * blockDim.x + threadIdx.x; }

__device__ inline u32 lanes_round_me(u32 width) {
  return 0xffffffffu >> (32 - width) << (rank_in_block() % 32 / width * width);
}

__device__ inline void sync_team() {
  if (blockDim.x > 32)
    __syncthreads();
  else
    __syncwarp(lanes_round_me(blockDim.x));
}

// Applies `shuffle` to each word of `value`.
template <class T, class Shuffle> __device__ inline T by_words(T value, Shuffle shuffle) {
  u32 words[(sizeof value + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  for (u32 &word : words)
    word = shuffle(word);
  memcpy(&value, words, sizeof value);
  return value;
}

// Every merge is a tree of a fixed shape, so its rounding never varies.
template <class T, class Merge> __device__ inline T merge_lanes(T value, u32 width, Merge merge) {
  const u32 lanes = lanes_round_me(width);
  for (u32 gap = width / 2; gap > 0; gap /= 2)
    value = merge(value, by_words(value, [=](u32 word) { return __shfl_down_sync(lanes, word, gap, width); }));
  return by_words(value, [=](u32 word) { return __shfl_sync(lanes, word, 0, width); });
}

template <class T, class Merge> __device__ inline T merge_block(T value, Merge merge) {
  __shared__ T of_warp[32];
  value = merge_lanes(value, 32, merge);
  __syncthreads(); // An earlier merge may still be reading.
  if (rank_in_block() % 32 == 0)
    of_warp[rank_in_block() / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (u32 warp = 1; warp < blockDim.x * blockDim.y / 32; ++warp)
    value = merge(value, of_warp[warp]);
  return value;
}

template <class T, class Merge> __device__ inline T merge_team(T value, Merge merge) {
  return blockDim.x > 32 ? merge_block(value, merge) : merge_lanes(value, blockDim.x, merge);
}

// Each block leaves its part in scratch memory, and the last to finish merges
// them. `start` changes nothing that it is merged with.
template <class T, class Merge> __device__ inline void merge_grid(Scratch *scratch, T value, T start, Merge merge) {
  __shared__ bool is_last;
  T *const result = scratch->room<T>(), *const parts = result + 1;
  const u32 blocks = gridDim.x * gridDim.y * gridDim.z;
  value = merge_block(value, merge);
  if (rank_in_block() == 0) {
    parts[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = value;
    __threadfence();
    is_last = atomicInc(&scratch->blocks_done, blocks - 1) == blocks - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last)
    return;
  value = start;
  for (u32 block = rank_in_block(); block < blocks; block += blockDim.x * blockDim.y)
    value = merge(value, parts[block]);
  value = merge_block(value, merge);
  if (rank_in_block() == 0)
    *result = value;
}
