// A program with OpenMP of its own has one pool, whichever library it uses.
// RUN: %cxx -fopenmp %cuke_include %s %cuke_link -o %t.libomp
// RUN: %gxx -fopenmp %cuke_include %s %cuke_link -o %t.libgomp
// RUN: env OMP_NUM_THREADS=3 %t.libomp | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %t.libgomp | FileCheck %s

// Binding threads to processors must not cost the program any of them.
// RUN: %t.libomp > %t.unbound
// RUN: env OMP_PROC_BIND=true %t.libomp | diff %t.unbound -

// CHECK:      after cuke: 3 threads
// CHECK-NEXT: after the program's own region: 3 threads
// CHECK-NEXT: chunks run by their caller: 300
// CHECK-NEXT: after exit: 100

#include <atomic>
#include <cstdio>
#include <cuke/abi.h>
#include <filesystem>
#include <thread>

static std::atomic<int> chunks_run;

static long count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       {});
}

static bool count_chunk(const void *, long long) {
  ++chunks_run;
  return true;
}

static bool count_if_caller(const void *caller, long long) {
  chunks_run += *static_cast<const std::thread::id *>(caller) ==
                std::this_thread::get_id();
  return true;
}

static struct last_call {
  ~last_call() {
    chunks_run = 0;
    cuke_rt_parallel(count_chunk, nullptr, 100);
    std::printf("after exit: %d\n", chunks_run.load());
  }
} at_exit;

int main() {
  cuke_rt_parallel(count_chunk, nullptr, 100);
  std::printf("after cuke: %ld threads\n", count_threads());

  chunks_run = 0;
#pragma omp parallel
  {
    const std::thread::id caller = std::this_thread::get_id();
    cuke_rt_parallel(count_if_caller, &caller, 100);
  }
  std::printf("after the program's own region: %ld threads\n", count_threads());
  std::printf("chunks run by their caller: %d\n", chunks_run.load());
}
