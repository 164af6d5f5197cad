
// OpenCL 1.2 has no warps. The whole work-group comes to each warp operation,
// and each thread posts a word on a board in local memory.
static u32 my_lane(void) { return my_rank() % 32; }

// Gives the words of this warp, which hold until the next barrier.
static local u64 *post(local u64 *board, u64 word) {
  board[my_rank()] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  return board + my_rank() / 32 * 32;
}

static u64 exchange(local u64 *board, u64 word, u32 source) {
  const local u64 *const words = post(board, word);
  if (source < 32 && my_rank() / 32 * 32 + source < group_size())
    word = words[source];
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}

static u32 vote(local u64 *board, bool mine, u32 lanes) {
  const local u64 *const words = post(board, mine);
  u32 ballot = 0;
  for (u32 lane = 0; lane < 32; ++lane)
    if (lanes >> lane & 1 && my_rank() / 32 * 32 + lane < group_size())
      ballot |= (u32)words[lane] << lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  return ballot;
}

// Each thread merges the lanes that are 16 apart, then 8, and so on.
#define TALLY(name, T, Bits, Word, merged)                                                           \
  static T tally_##name##_##T(local u64 *board, T mine, u32 lanes) {                                 \
    const local u64 *const words = post(board, as_##Word(mine));                                     \
    T values[32];                                                                                    \
    for (u32 lane = 0; lane < 32; ++lane)                                                            \
      values[lane] = lanes >> lane & 1 && my_rank() / 32 * 32 + lane < group_size()                  \
                         ? as_##Bits((Word)words[lane]) : 0;                                         \
    for (u32 gap = 16; gap > 0; lanes |= lanes >> gap & ((1u << gap) - 1), gap /= 2)                 \
      for (u32 lane = 0; lane < gap; ++lane) {                                                       \
        const T a = values[lane], b = values[lane + gap];                                            \
        values[lane] = !(lanes >> (lane + gap) & 1) ? a : lanes >> lane & 1 ? (T)(merged) : b;       \
      }                                                                                              \
    mine = values[0];                                                                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
    return mine;                                                                                     \
  }
#define INTEGER_TALLIES(T, Bits, Word)                                                               \
  TALLY(add, T, Bits, Word, (Word)a + (Word)b) TALLY(min, T, Bits, Word, min(a, b))                  \
  TALLY(mul, T, Bits, Word, (Word)a * (Word)b) TALLY(max, T, Bits, Word, max(a, b))
#define FLOAT_TALLIES(T, Word)                                                                       \
  TALLY(add, T, T, Word, a + b) TALLY(min, T, T, Word, fmin(a, b))                                   \
  TALLY(mul, T, T, Word, a * b) TALLY(max, T, T, Word, fmax(a, b))
INTEGER_TALLIES(int, int, uint)
INTEGER_TALLIES(u32, uint, uint)
INTEGER_TALLIES(i64, long, ulong)
INTEGER_TALLIES(u64, ulong, ulong)
FLOAT_TALLIES(float, uint)
#if has_doubles
FLOAT_TALLIES(double, ulong)
#endif

// Format 0 is half, 1 bfloat16 and 2 tf32.
static float matrix_element(int format, u32 word, int which) {
  const ushort bits = word >> 16 * which;
  return format == 0 ? vload_half(0, (const half *)&bits) : as_float(format == 1 ? (u32)bits << 16 : word);
}

// The registers are those of PTX's `mma`. Each lane fetches its two rows and
// two columns from the four lanes that hold each.
static float4 multiply(local u64 *board, int format, float4 start, u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, u32 b1) {
  u64 rows[2][4], columns[2][4];
  const local u64 *words = post(board, upsample(a2, a0));
  for (u32 holder = 0; holder < 4; ++holder)
    rows[0][holder] = words[my_lane() / 4 * 4 + holder];
  barrier(CLK_LOCAL_MEM_FENCE);
  words = post(board, upsample(a3, a1));
  for (u32 holder = 0; holder < 4; ++holder)
    rows[1][holder] = words[my_lane() / 4 * 4 + holder];
  barrier(CLK_LOCAL_MEM_FENCE);
  words = post(board, upsample(b1, b0));
  for (u32 each = 0; each < 8; ++each)
    columns[each / 4][each % 4] = words[my_lane() % 4 * 8 + each];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[4] = {start.s0, start.s1, start.s2, start.s3};
  for (u32 sum = 0; sum < 4; ++sum)
    for (u32 holder = 0; holder < 4; ++holder)
      for (u32 k = 0; k < 2; ++k)
        for (int which = 0; which < (format == 2 ? 1 : 2); ++which)
          sums[sum] += matrix_element(format, rows[sum / 2][holder] >> 32 * k, which) *
                       matrix_element(format, columns[sum % 2][holder] >> 32 * k, which);
  return vload4(0, sums);
}
