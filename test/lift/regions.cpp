// Regions within statements that stay as written, and at the edges of macros,
// pragmas and conditionals.
// RUN: %same_answer
#include "Inputs/sweep.h"

#define KERNEL [[cuke::kernel, cuke::require]]
void pause() { std::fflush(stdout); }

KERNEL void under_branches(int *x, int n, int mode) {
  if (std::puts("if") > 0)
    for (int i = 0; i < n; ++i)
      x[i] += 1;
  else
    pause();
  switch (mode) {
  case 0:
    pause();
    [[fallthrough]];
  case 1:
    for (int i = 0; i < n; ++i)
      x[i] += 2;
    break;
  default:
    pause();
  }
  try {
    pause();
    for (int i = 0; i < n; ++i)
      x[i] ^= 3;
    throw 4;
  } catch (int thrown) {
    for (int i = 0; i < n; ++i)
      x[i] += thrown;
  }
}

KERNEL void under_a_loop_that_prints(int *x, int n) {
  for (int round = 0;; ++round) {
    std::vector<int> scratch(n);
    for (int i = 0; i < n; ++i)
      scratch[i] = x[i] + round;
    std::printf("%d\n", scratch.back());
    if (round == 2) {
      for (int i = 0; i < n; ++i)
        x[i] = scratch[i];
      break;
    }
  }
}

KERNEL int leaves_by_return(int *x, int n, bool early) {
  for (int i = 0; i < n; ++i)
    x[i] -= 1;
  if (early)
    return 1;
  pause();
  return 2;
}

KERNEL void leaves_by_goto(int *x, int n) {
  for (int round = 0; round < 5; ++round) {
    for (int i = 0; i < n; ++i)
      x[i] += round;
    if (round == 2)
      goto done;
  }
  x[0] = 0;
done:
  x[1] = 0;
  pause();
}

#define EACH(n) for (int i = 0; i < (n); ++i)
#define BUMP(place) place += 1;
#define SCALE(x, n)                                                            \
  do {                                                                         \
    EACH(n) x[i] *= 2;                                                         \
  } while (0)
#define SAME(value) value
#define UNROLL _Pragma("unroll 2")
KERNEL void in_macros(int *x, int n) {
  EACH(n) BUMP(x[i]) pause();
  SCALE(x, n);
  pause();
  EACH(n) x[i] -= SAME(i);
  pause();
  UNROLL for (int i = 0; i < n; ++i) x[i] /= 3;
}

KERNEL void after_pragmas(int *x, int n) {
#pragma clang loop vectorize(enable)
#pragma unroll 2
  for (int i = 0; i < n; ++i)
    x[i] += 5;
  pause();
#if defined(__clang__)
#pragma clang loop interleave_count(2)
#else
#pragma GCC ivdep
#endif
  for (int i = 0; i < n; ++i)
    x[i] ^= 6;
  pause();
#if 1
  for (int i = 0; i < n; ++i)
    x[i] -= 7;
#endif
}

template <class T> KERNEL void per_instantiation(T *x, int n) {
  if constexpr (sizeof(T) == 8) {
    pause();
    for (int i = 0; i < n; ++i)
      x[i] *= 0.5;
  } else {
    for (int i = 0; i < n; ++i)
      x[i] %= 1000;
  }
}

int main() {
  std::vector<int> numbers = samples();
  int *x = numbers.data(), n = int(numbers.size());
  under_branches(x, n, 1);
  under_a_loop_that_prints(x, n);
  std::printf("%d\n", leaves_by_return(x, n, true));
  std::printf("%d\n", leaves_by_return(x, n, false));
  leaves_by_goto(x, n);
  in_macros(x, n);
  after_pragmas(x, n);
  per_instantiation(x, n);
  std::vector<double> reals(x, x + n);
  per_instantiation(reals.data(), n);
  std::printf("%llx\n", digest(reals));
}
