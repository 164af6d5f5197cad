// Where instantiations cannot be told apart, none gets another's code.
// RUN: FLAGS="%strict" && %all_ways
// RUN: FileCheck %s --check-prefix=MESSAGE --implicit-check-not=warning: < %t.messages
#include <cstdio>

template <class F> [[cuke::kernel]] void apply(int *x, int n, F f) {
  // MESSAGE: .cpp:[[#@LINE+2]]:3: warning: cuke: loop left as written: its instantiations need different code
  // MESSAGE-SAME: ; declare those types at namespace scope
  for (int i = 0; i < n; ++i)
    x[i] = f(x[i]);
}

struct increment {
  int operator()(int v) const { return v + 1; }
};

int main() {
  struct twice {
    int operator()(int v) const { return 2 * v; }
  };
  struct thrice {
    int operator()(int v) const { return 3 * v; }
  };
  int x[64] = {};
  // CHECK: cuke: apply device=cpu
  apply(x, 64, increment{});
  // CHECK-COUNT-2: cuke: apply device=original
  apply(x, 64, twice{});
  apply(x, 64, thrice{});
  std::printf("%d\n", x[63]);
}
