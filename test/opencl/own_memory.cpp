// Threads with memory of their own: much of it, or with atomics on it.
// RUN: %opencl_cxx -O0 %cuke_include -fplugin-arg-cuke-report %s -o %t 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: ulimit -s 2048 && %on_pocl %t 2>&1 | FileCheck %s
// REPORT: not through OpenCL, as the atomic at line {{[0-9]+}} is on a thread's own memory
// CHECK:      cuke: counts device=cpu
// CHECK-NEXT: cuke: remembers device=opencl
// CHECK-NEXT: 1003 1002
#include <atomic>
#include <cstdio>
#include <cuke/cuke.h>
#include <vector>

[[cuke::kernel]] void counts(std::span<int> x) {
  cuke::launch({1, 1024}, [&](cuke::thread t) {
    int seen[4] = {};
    for (int k = 0; k < x[t.thread_idx.x]; ++k)
      std::atomic_ref(seen[k % 4]).fetch_add(1);
    x[t.thread_idx.x] = seen[t.thread_idx.x % 4];
  });
}

[[cuke::kernel]] void remembers(std::span<int> x) {
  cuke::launch({1, 1024}, [&](cuke::thread t) {
    int history[1000];
    for (int k = 0; k < 1000; ++k)
      history[k] = x[t.thread_idx.x] + 1000;
    t.sync();
    x[t.thread_idx.x] = history[x[t.thread_idx.x] * 7];
  });
}

int main() {
  std::vector<int> x(1024, 9);
  counts(x);
  remembers(x);
  std::printf("%d %d\n", x[0], x[1]);
}
