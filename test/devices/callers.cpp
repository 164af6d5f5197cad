// Calls before main, from many threads at once, from a forked child and at exit.
// RUN: %same_on_sim
// RUN: FileCheck %s < %t.trace
#include "../programs/Inputs/data.h"
#include <cstdlib>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

[[cuke::kernel]] long square_and_sum(int n, int *x) {
  long sum = 0;
  for (int i = 0; i < n; ++i) {
    x[i] = x[i] * x[i] % 1009;
    sum += x[i];
  }
  return sum;
}

static long call(int n) {
  std::vector<int> x(n, n % 100);
  return square_and_sum(n, x.data()) + x.back();
}

// CHECK: device=sim
static const long before_main = call(500);

int main() {
  show("before main", before_main);

  // CHECK-COUNT-40: device=sim
  std::vector<long> sums(4);
  std::vector<std::thread> callers;
  callers.reserve(sums.size());
  for (int me = 0; me < 4; ++me)
    callers.emplace_back([&sums, me] {
      for (int round = 1; round <= 10; ++round)
        sums[me] += call(round * 701 + me);
    });
  for (std::thread &each : callers)
    each.join();
  show("threads", sums);

  // CHECK-NEXT: device=cpu
  std::fflush(stdout);
  if (fork() == 0)
    _exit(int(call(777) % 100));
  int status = 0;
  wait(&status);
  show("child", status);

  // CHECK-NEXT: device=sim
  std::atexit([] { show("at exit", call(900)); });
}
