/// Exports glibc's libmvec under cuke's names, such as cuke_rt_exp_f32x8, so
/// that programs link only libcuke_rt. Each entry loads its operands and jumps,
/// which works whatever this file is compiled for.

// clang-format off
#define FORWARD(From, Loads, To)                                               \
  asm(".pushsection .text\n"                                                   \
      ".p2align 4\n"                                                           \
      ".globl " From "\n"                                                      \
      ".type " From ", @function\n"                                            \
      From ":\n"                                                               \
      "endbr64\n"                                                              \
      Loads                                                                    \
      "jmp *" To "@GOTPCREL(%rip)\n"                                           \
      ".size " From ", . - " From "\n"                                         \
      ".popsection");
// clang-format on

#define LOAD1(Move, Register) Move " (%rdi), %" Register "0\n"
#define LOAD2(Move, Register)                                                  \
  LOAD1(Move, Register) Move " (%rsi), %" Register "1\n"

// The vector function ABI spells the instruction set (b for SSE, d for AVX2, e
// for AVX-512), the lanes, and a v for each operand.
#define OPERANDS1 "v_"
#define OPERANDS2 "vv_"
#define WIDTH(Name, Count, Set, Floats, Doubles, Move, Register)               \
  FORWARD("cuke_rt_" Name "_f32x" Floats, LOAD##Count(Move, Register),         \
          "_ZGV" Set "N" Floats OPERANDS##Count Name "f")                      \
  FORWARD("cuke_rt_" Name "_f64x" Doubles, LOAD##Count(Move, Register),        \
          "_ZGV" Set "N" Doubles OPERANDS##Count Name)
#define VECTOR(Name, Spelling, Count)                                          \
  WIDTH(#Spelling, Count, "b", "4", "2", "movups", "xmm")                      \
  WIDTH(#Spelling, Count, "d", "8", "4", "vmovups", "ymm")                     \
  WIDTH(#Spelling, Count, "e", "16", "8", "vmovups", "zmm")
#define MATH(Name, Spelling, Count)
#include "ir/Math.def"
