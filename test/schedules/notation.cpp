// A schedule that is malformed, or that fits no loop, is an error.
// RUN: not %cuke_cxx -fsyntax-only -ferror-limit=0 %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SYNTAX --implicit-check-not=error:
// RUN: not %cuke_cxx -fsyntax-only -ferror-limit=0 -DNAMES %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAMES --implicit-check-not=error:
// RUN: not %cuke_cxx -fsyntax-only -DMISPLACED %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISPLACED --implicit-check-not=error:
#define KERNEL(name, text)                                                     \
  [[cuke::kernel]] [[cuke::schedule(text)]] void name(int n, float *x) {       \
    x[0] = n;                                                                  \
  }

#if defined(NAMES)
template <class T> void clear(T *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}

// NAMES: [[#@LINE+1]]:20: error: cuke: in the schedule, there is no loop 'k'; the loops are i#1, loop, e, i#2, clear::i
[[cuke::kernel]] [[cuke::schedule("parallel(k)")]]
void unknown(int n, float *x, float (&y)[99]) {
  for (int i = 0; i < n; ++i)
    while (x[i] > 1)
      x[i] /= 2;
  clear(x, n);
  for (float &e : y)
    for (int i = 0; i < n; ++i)
      e += x[i];
}

// NAMES: error: cuke: in the schedule, several loops are named 'i'; write one of i#1, i#2
[[cuke::kernel]] [[cuke::schedule("parallel(i)")]]
void ambiguous(int n, float *x) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
}

// NAMES: error: cuke: in the schedule, reorder(i, i) names 'i' twice
[[cuke::kernel]] [[cuke::schedule("reorder(i, i#1)")]]
void repeated(int n, float *x) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

// NAMES: error: cuke: in the schedule, parallel(i) and serial(i) contradict each other; keep one
[[cuke::kernel]] [[cuke::schedule("parallel(i); serial(i)")]]
void undecided(int n, float *x) {
  for (int i = 0; i < n; ++i)
    x[i] += 1;
}

// NAMES: error: cuke: in the schedule, there is no loop 'i'; the kernel has no loops
KERNEL(no_loops, "unroll(i=2)")
// NAMES: error: cuke: in the schedule, block_size(64) and block_size(96) contradict each other
KERNEL(two_sizes, "block_size(64); block_size(96)")
// NAMES: error: cuke: cannot follow block_size(64): {{\[\[}}cuke::block_size]] asks for 128
[[cuke::block_size(128)]] KERNEL(other_size, "block_size(64)")

#elif defined(MISPLACED)
// MISPLACED: error: cuke: {{\[\[}}cuke::schedule]] needs {{\[\[}}cuke::kernel]] beside it
[[cuke::schedule("")]] void no_kernel() {}
// MISPLACED: error: cuke: this kernel has two different values of {{\[\[}}cuke::schedule]]
[[cuke::schedule("serial(i)")]] KERNEL(two_schedules, "")

#else
// SYNTAX: error: cuke: {{\[\[}}cuke::schedule]] takes one string
KERNEL(number, 4)
// SYNTAX: error: cuke: in the schedule, there is no request 'split'; the requests are fuse, reorder, tile,
KERNEL(unknown, "split(i)")
// SYNTAX: error: cuke: in the schedule, expected '=' at ', 32)'; write it like tile(i=32, j=64)
KERNEL(sizeless, "tile(i, 32)")
// SYNTAX: error: cuke: in the schedule, expected ')' at the end; write it like parallel(i)
KERNEL(unclosed, "parallel(i")
// SYNTAX: error: cuke: in the schedule, expected ';' at 'serial(j)'
KERNEL(unparted, "parallel(i) serial(j)")
// SYNTAX: error: cuke: in the schedule, expected another loop at ')'; write it like reorder(j, i)
KERNEL(alone, "reorder(i)")
// SYNTAX: error: cuke: in the schedule, expected the name of a loop at '\00\22)'
KERNEL(bytes, "serial(\0\")")
// SYNTAX: error: cuke: in the schedule, a size in tile must be a number from 1 to 1048576, not '0'
KERNEL(zero, "tile(i=0)")
// SYNTAX: error: cuke: in the schedule, a size in tile must be a number from 1 to 1048576, not '-8'
KERNEL(negative, "tile(i=-8)")
// SYNTAX: error: cuke: in the schedule, a size in unroll must be a number from 1 to 64, not '99999999999999999999'
KERNEL(huge, "unroll(i=99999999999999999999)")
// SYNTAX: error: cuke: in the schedule, a block's size must be a multiple of 32, not 100
KERNEL(ragged, "block_size(100)")
#endif
