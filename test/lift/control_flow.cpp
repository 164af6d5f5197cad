// Loops, branches and every kind of jump.
// RUN: %same_answer
#include "Inputs/sweep.h"

int early_returns(int x) {
  if (x < -500)
    return 1;
  if (x < 0) {
    if (x % 2)
      return 2;
    x *= 3;
  } else if (x % 3 == 0) {
    return 3;
  }
  return x;
}
int short_circuits(int x) {
  int calls = 0;
  bool result = (x > 0 && ++calls && 100 / x > 2) || (calls += 10, x % 2);
  return calls * 2 + result;
}
int break_and_continue(int x) {
  int sum = 0, i;
  for (i = 0; i < 20; ++i) {
    if ((x + i) % 3 == 0)
      continue;
    if (i > 4) {
      if ((x + i) % 7 == 0)
        break;
      if (i % 2)
        continue;
    }
    sum += i;
  }
  return sum * 100 + i;
}
int break_skips_the_condition(int x) {
  int tests = 0;
  while (++tests < 9)
    if (tests == (x & 15))
      break;
  return tests;
}
int return_from_a_nest(int x) {
  for (int i = 5; i-- > 0;)
    for (int j = 0; j < 12; j += 3) {
      if (j > i * 3)
        break;
      if ((x + i * j) % 13 == 0)
        return i * 100 + j;
    }
  return -1;
}
int do_while(int x) {
  int steps = 0;
  do {
    x /= 2;
    if (x % 5 == 1)
      continue;
    if (x == 7)
      break;
    ++steps;
  } while (x != 0);
  do {
    if (steps > 5)
      break;
    steps += 50;
  } while (0);
  return steps;
}
int endless_loop(int x) {
  for (;;) {
    if (x % 11 == 0)
      return x;
    ++x;
  }
}
int declarations_in_conditions(int x) {
  int sum = 0;
  while (int digit = x % 10) {
    sum += digit;
    x /= 10;
  }
  for (int n = 3; int left = n; n = left - 1)
    sum += left;
  if (int half = sum / 2; half > 4)
    return half;
  else if (int rest = half % 2)
    return -rest;
  return 0;
}
int switches(int x) {
  int result = 0;
  switch (int key = x % 8; key) {
    int scratch;
  case 0:
  case 1:
    result += 1;
    [[fallthrough]];
  default:
    scratch = 10;
    result += scratch;
    if (x > 500)
      break;
    [[fallthrough]];
  case 2: {
    result += 100;
    break;
  }
  case -3:
    return 7;
  case 5 ... 6:
    scratch = 1000;
    result += scratch;
  }
  return result;
}
int cases_past_the_sign_bit(int x) {
  switch (x + 0ull) {
  case ~0ull:
    return 1;
  case 1ull << 63 ... ~0ull - 500:
    return 2;
  }
  return 3;
}
int switch_in_a_loop(int x) {
  int sum = 0;
  for (int i = 0; i < 6; ++i) {
    switch ((x + i) & 3) {
    case 0:
      continue;
    case 1:
      break;
    case 2:
      sum += 10;
    }
    ++sum;
  }
  return sum;
}
int forward_gotos(int x) {
  int sum = 0;
  for (int i = 0; i < 4; ++i) {
    if ((x + i) % 2)
      goto odd;
    sum += 1;
    if (x % 3 == 0)
      goto next;
    if (x % 50 == 2)
      goto done;
  odd:
    sum += 10;
  next:
    sum += 100;
  }
  sum = -sum;
done:
  return sum;
}
int ranges_and_pointers(int x) {
  int table[2][3] = {{x, 2, 3}, {4, x}};
  int sum = 0;
  for (auto &row : table)
    for (int value : row)
      sum = sum * 3 + value;
  for (const int *p = table[0] + 3; p != table[0]; --p)
    sum += p[-1] * int(p - table[0]);
  for (int step : {1, x})
    sum += step;
  return sum;
}
int dead_code_is_not_lifted(int x) {
  if constexpr (sizeof(int) > 8)
    std::puts("never");
  if (false || __builtin_is_constant_evaluated())
    std::puts("never");
  try {
    return ({
      int twice = 2 * x;
      __builtin_expect(twice > 0, 1) ? twice : 0;
    });
  } catch (...) {
    throw;
  }
}

int main() {
  SWEEP(early_returns);
  SWEEP(short_circuits);
  SWEEP(break_and_continue);
  SWEEP(break_skips_the_condition);
  SWEEP(return_from_a_nest);
  SWEEP(do_while);
  SWEEP(endless_loop);
  SWEEP(declarations_in_conditions);
  SWEEP(switches);
  SWEEP(cases_past_the_sign_bit);
  SWEEP(switch_in_a_loop);
  SWEEP(forward_gotos);
  SWEEP(ranges_and_pointers);
  SWEEP(dead_code_is_not_lifted);
}
