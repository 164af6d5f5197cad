// A lifted assert, abort or trap still ends the program.
// RUN: %cuke_cxx %s -o %t
// RUN: env CUKE_TRACE=1 %t 0 2>&1 | grep 'checked device=cpu launches=1'
// RUN: not --crash %t 1 2>&1 | FileCheck %s
// RUN: not --crash %t 2
// RUN: not --crash %t 3
#include <cassert>
#include <cstdlib>
#include <vector>

[[cuke::kernel, cuke::require]] void checked(int *x, int n) {
  for (int i = 0; i < n; ++i) {
    // CHECK: failures.cpp:[[@LINE+1]]: void checked(int *, int): Assertion `x[i] != 1' failed.
    assert(x[i] != 1);
    if (x[i] == 2)
      std::abort();
    if (x[i] == 3)
      __builtin_trap();
    x[i] += 10;
  }
}

int main(int, char **arguments) {
  std::vector<int> x(200'003);
  x[150'000] = std::atoi(arguments[1]);
  checked(x.data(), int(x.size()));
  return x[150'000] != 10;
}
