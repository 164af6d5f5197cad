
// What the kernels of cuke::launch are written with, besides.
#ifdef __CUDA_ARCH__
__device__ inline ptr dynamic_shared() {
  alignas(16) extern __shared__ char bytes[];
  return bytes;
}
#elif defined(__CUDACC__)
__device__ ptr dynamic_shared();
#endif

__device__ inline u32 my_lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

template <u32 Bytes> struct WordOf { using Type = u32; };
template <> struct WordOf<8> { using Type = u64; };

template <class T> __device__ inline T atomic_load(const T *p) { return *const_cast<const volatile T *>(p); }

template <class T, class Word = typename WordOf<sizeof(T)>::Type> __device__ inline T atomic_exchange(T *p, T value) {
  return bits_as<T>(atomicExch(reinterpret_cast<Word *>(p), bits_as<Word>(value)));
}

template <class T, class Word = typename WordOf<sizeof(T)>::Type>
__device__ inline T atomic_exchange(T *p, T value, T expected) {
  return bits_as<T>(atomicCAS(reinterpret_cast<Word *>(p), bits_as<Word>(expected), bits_as<Word>(value)));
}

// A fused addition would give the two lanes of a pair different sums.
struct Sum {
  template <class T> __device__ static T of(T a, T b) { return add(a, b); }
  __device__ static float of(float a, float b) { return __fadd_rn(a, b); }
  __device__ static double of(double a, double b) { return __dadd_rn(a, b); }
};
struct Product {
  template <class T> __device__ static T of(T a, T b) { return mul(a, b); }
  __device__ static float of(float a, float b) { return product(a, b); }
  __device__ static double of(double a, double b) { return product(a, b); }
};
struct Least {
  template <class T> __device__ static T of(T a, T b) { return least(a, b); }
  __device__ static float of(float a, float b) { return fminf(a, b); }
  __device__ static double of(double a, double b) { return fmin(a, b); }
};
struct Greatest {
  template <class T> __device__ static T of(T a, T b) { return greatest(a, b); }
  __device__ static float of(float a, float b) { return fmaxf(a, b); }
  __device__ static double of(double a, double b) { return fmax(a, b); }
};

template <class Merge, class T> __device__ inline T tally(u32 lanes, T value) {
#pragma unroll
  for (u32 gap = 16; gap > 0; gap /= 2) {
    if (lanes == ~0u) {
      value = Merge::of(value, __shfl_xor_sync(lanes, value, gap));
      continue;
    }
    // Any lane that has merged the same lanes as the partner can stand in for it.
    const u32 spaced = u32(~0u / ((1ull << 2 * gap) - 1));
    const u32 peers = lanes & spaced << ((my_lane() ^ gap) & (2 * gap - 1));
    const T other = __shfl_sync(lanes, value, peers ? __ffs(peers) - 1 : my_lane());
    value = peers ? Merge::of(value, other) : value;
  }
  return value;
}

// Format 0 is half, 1 bfloat16 and 2 tf32.
template <int Format> __device__ inline float matrix_element(u32 word, int which) {
  const u32 bits = Format == 2 ? word : word >> 16 * which << 16, size = bits << 1 >> 4;
  if (Format != 0)
    return bits_as<float>(bits);
  const float magnitude = size >= 0x0f800000 ? bits_as<float>(size | 0x7f800000) : bits_as<float>(size) * 0x1p112f;
  return bits >> 31 ? -magnitude : magnitude;
}

struct Sums { float at[4]; };

// Without tensor cores for the format, each lane fetches its rows and columns.
template <int Format> __device__ inline Sums multiply_by_shuffles(Sums sums, const u32 (&a)[4], const u32 (&b)[2]) {
  const u32 lane = my_lane();
  for (u32 holder = 0; holder < 4; ++holder)
    for (u32 k = 0; k < 2; ++k) {
      u32 rows[2], columns[2];
      for (u32 side = 0; side < 2; ++side) {
        rows[side] = __shfl_sync(~0u, a[2 * k + side], lane / 4 * 4 + holder);
        columns[side] = __shfl_sync(~0u, b[k], (lane % 4 * 2 + side) * 4 + holder);
      }
      for (u32 sum = 0; sum < 4; ++sum)
        for (int which = 0; which < (Format == 2 ? 1 : 2); ++which)
          sums.at[sum] += matrix_element<Format>(rows[sum / 2], which) * matrix_element<Format>(columns[sum % 2], which);
    }
  return sums;
}

template <int Format>
__device__ inline Sums multiply(float c0, float c1, float c2, float c3, u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, u32 b1) {
#define CUKE_MMA(shape, type, registers, ...)                                                                      \
  asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, " registers        \
               ", {%0, %1, %2, %3};"                                                                               \
               : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3) : __VA_ARGS__)
#define CUKE_MMA_WHOLE(shape, type) \
  CUKE_MMA(shape, type, "{%4, %5, %6, %7}, {%8, %9}", "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (Format == 0)
    CUKE_MMA_WHOLE("m16n8k16", "f16");
  else if constexpr (Format == 1)
    CUKE_MMA_WHOLE("m16n8k16", "bf16");
  else
    CUKE_MMA_WHOLE("m16n8k8", "tf32");
  return {{c0, c1, c2, c3}};
#else
#ifdef __CUDA_ARCH__
  if constexpr (Format == 0) {
    CUKE_MMA("m16n8k8", "f16", "{%4, %5}, {%6}", "r"(a0), "r"(a1), "r"(b0));
    CUKE_MMA("m16n8k8", "f16", "{%4, %5}, {%6}", "r"(a2), "r"(a3), "r"(b1));
    return {{c0, c1, c2, c3}};
  } else
#endif
    return multiply_by_shuffles<Format>({{c0, c1, c2, c3}}, {a0, a1, a2, a3}, {b0, b1});
#endif
#undef CUKE_MMA_WHOLE
#undef CUKE_MMA
}
