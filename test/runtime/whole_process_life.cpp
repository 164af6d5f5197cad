// Threads and saved copies work before main, in a forked child and during exit.
// RUN: %cxx %cuke_include %cuke_link %s -o %t
// RUN: env OMP_NUM_THREADS=4 %t | FileCheck %s
// RUN: %cxx -fopenmp -lomp %cuke_include %cuke_link %s -o %t.libomp
// RUN: env OMP_NUM_THREADS=4 %t.libomp | FileCheck %s

// CHECK:      constructor: 499500
// CHECK-NEXT: child: 499500
// CHECK-NEXT: destructor: 499500
// CHECK-NEXT: child's status: 0
// CHECK-NEXT: parent: 499500
// CHECK-NEXT: destructor: 499500

#include <atomic>
#include <cstdio>
#include <cuke/abi.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

static void add_up_chunks(const char *when) {
  static std::atomic<long long> sum;
  sum = 0;
  std::vector<char> output(1 << 20);
  void *saved = cuke_rt_save(output.data(), 1 << 20);
  cuke_rt_parallel(
      [](const void *, long long chunk) {
        sum += chunk;
        return true;
      },
      nullptr, 1000);
  cuke_rt_restore(saved, false);
  std::printf("%s: %lld\n", when, sum.load());
  std::fflush(stdout);
}

static struct first_and_last {
  first_and_last() { add_up_chunks("constructor"); }
  ~first_and_last() { add_up_chunks("destructor"); }
} bracket;

int main() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60); // Turns a deadlock into a failure.
    add_up_chunks("child");
    return 0;
  }
  int status = -1;
  waitpid(child, &status, 0);
  std::printf("child's status: %d\n", status);
  add_up_chunks("parent");
}
