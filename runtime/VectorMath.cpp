/// Exports glibc's libmvec under cuke's names, such as cuke_rt_exp_f32x8, so
/// that programs link only libcuke_rt. Each entry is one jump, which leaves the
/// vectors in their registers whatever this file is compiled for.

// clang-format off
#define FORWARD(From, To)                                                      \
  asm(".pushsection .text\n"                                                   \
      ".p2align 4\n"                                                           \
      ".globl " From "\n"                                                      \
      ".type " From ", @function\n"                                            \
      From ":\n"                                                               \
      "endbr64\n"                                                              \
      "jmp *" To "@GOTPCREL(%rip)\n"                                           \
      ".size " From ", . - " From "\n"                                         \
      ".popsection");
// clang-format on

// The vector function ABI spells the instruction set (b for SSE, d for AVX2, e
// for AVX-512), the lanes, and a v for each operand.
#define OPERANDS1 "v_"
#define OPERANDS2 "vv_"
#define VECTOR(Name, Spelling, Count)                                          \
  FORWARD("cuke_rt_" #Spelling "_f32x4",                                       \
          "_ZGVbN4" OPERANDS##Count #Spelling "f")                             \
  FORWARD("cuke_rt_" #Spelling "_f32x8",                                       \
          "_ZGVdN8" OPERANDS##Count #Spelling "f")                             \
  FORWARD("cuke_rt_" #Spelling "_f32x16",                                      \
          "_ZGVeN16" OPERANDS##Count #Spelling "f")                            \
  FORWARD("cuke_rt_" #Spelling "_f64x2", "_ZGVbN2" OPERANDS##Count #Spelling)  \
  FORWARD("cuke_rt_" #Spelling "_f64x4", "_ZGVdN4" OPERANDS##Count #Spelling)  \
  FORWARD("cuke_rt_" #Spelling "_f64x8", "_ZGVeN8" OPERANDS##Count #Spelling)
#define MATH(Name, Spelling, Count)
#include "ir/Math.def"
