// CUKE_PROFILE prints a row for each kernel and device at exit.
// RUN: %sim_cxx %s -o %t && %t 2>&1 | count 0
// RUN: env CUKE_PROFILE=1 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: env CUKE_PROFILE=1 CUKE_DEVICE=sim %t 2>&1 | FileCheck %s --check-prefixes=CHECK,SIM
#include <cstdlib>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// A forked child reports its own calls alone.
// CHECK:      cuke: profile
// CHECK-NEXT: kernel device calls total_ms each_us launches to_device to_host
// CHECK-NEXT: waits original 1 {{([1-9][0-9]+|[2-9])\.[0-9]+}}
// CHECK-NEXT: cuke: profile
// CHECK-NEXT: kernel
// CPU-NEXT:   increment cpu 201 {{[0-9.]+ [0-9.]+}} 201 0 0
// SIM-NEXT:   increment sim 201 {{[0-9.]+ [0-9.]+}} 201 80400 80400
// CHECK-NOT:  {{.}}

[[cuke::kernel]] void increment(int *x, int n) {
  for (int i = 0; i < n; ++i)
    ++x[i];
}

[[cuke::kernel]] void waits() { usleep(2000); }

static void call(int times) {
  int x[100] = {};
  while (times--)
    increment(x, 100);
}

static struct at_exit {
  ~at_exit() {
    if (getpid() == parent)
      call(1);
  }
  pid_t parent = getpid();
} last;

int main() {
  std::thread other(call, 100);
  call(100);
  other.join();
  if (fork() == 0)
    waits();
  wait(nullptr);
}
