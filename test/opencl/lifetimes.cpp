// Calls before main, from several threads, in a forked child and during exit,
// with a tensor that stays on the device.
// RUN: %opencl_cxx -O0 %cuke_include %s -pthread -o %t
// RUN: %on_pocl %t 2> %t.trace | FileCheck %s
// RUN: FileCheck %s --check-prefix=TRACE < %t.trace
// CHECK:      early 3000
// CHECK-NEXT: threads 4
// CHECK-NEXT: child 4000
// CHECK-NEXT: parent 4000
// CHECK-NEXT: late 5000
// TRACE:      add_one device=opencl launches=1 to_device=4000 to_host=0
// TRACE-NEXT: add_one device=opencl launches=1 to_device=0 to_host=0
// TRACE:      add_one device=cpu
#include <atomic>
#include <cstdio>
#include <cuke/cuke.h>
#include <numeric>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

using numbers = cuke::tensor<int, 1>;

[[cuke::kernel]] void add_one(numbers &x) { x += 1; }

static int sum_after(int calls, numbers &x) {
  for (int call = 0; call < calls; ++call)
    add_one(x);
  const numbers &result = x;
  return std::accumulate(result.begin(), result.end(), 0);
}

static struct global {
  global() { std::printf("early %d\n", sum_after(3, x)); }
  ~global() { std::printf("late %d\n", sum_after(0, x)); }
  numbers x = numbers(1000);
} kept;

static void call_late() {
  numbers own(10);
  if (sum_after(2, own) != 20)
    std::puts("wrong answer");
}

int main() {
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> callers;
    for (int size : {10, 100, 1000, 10'000})
      callers.emplace_back([&right, size] {
        numbers own(size);
        right += sum_after(20, own) == 20 * size;
      });
  }
  std::printf("threads %d\n", right.load());
  std::fflush(stdout);

  const bool is_child = fork() == 0;
  wait(nullptr);
  std::printf("%s %d\n", is_child ? "child" : "parent", sum_after(1, kept.x));
  std::fflush(stdout);
  if (is_child)
    _exit(0);
  std::atexit(call_late);
  add_one(kept.x);
}
