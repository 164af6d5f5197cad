// Trials show nowhere in the program: not in its memory, shared or private, not
// to its other threads, and not as signals, children or messages.
// RUN: %cxx %cuke_include %s -o %t.plain && %t.plain > %t.want
// RUN: %cuke_cxx %cuke_include -fplugin-arg-cuke-tune %s -o %t
// RUN: export CUKE_CACHE_DIR= CUKE_TRACE=1 OMP_NUM_THREADS=2
// RUN: %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s < %t.trace
// RUN: not --crash %t with_a_negative 2>&1 | grep 'Assertion' | count 1
#include "../programs/Inputs/data.h"
#include <atomic>
#include <cassert>
#include <csignal>
#include <cuke/cuke.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

constexpr int n = 1 << 18;

// The assertion holds only if each trial starts from the real inputs.
template <int Use> [[cuke::kernel]] void count_down(int *x, int length) {
  for (int i = 0; i < length; ++i) {
    assert(x[i] > 0);
    x[i] -= 1;
  }
}

[[cuke::kernel]] void tally(int *counter, int length) {
  cuke::launch(cuke::grid::covering(length), [=](cuke::thread) {
    std::atomic_ref(*counter).fetch_add(1, std::memory_order_relaxed);
  });
}

[[cuke::kernel]] void accumulate(cuke::tensor<int, 1> &sum,
                                 const cuke::tensor<int, 1> &x) {
  sum = cuke::inclusive_scan(sum + x);
}

static std::atomic<int> disturbances;

template <int Use> static void count_down_from_one(const char *where, int *x) {
  std::fill_n(x, n, 1);
  count_down<Use>(x, n >> Use);
  show(where, std::vector(x, x + n));
}

static void watch_a_counter() {
  int counter = 0;
  std::atomic<bool> over = false, went_wrong = false;
  std::thread watcher([&] {
    for (int last = 0; !over; std::this_thread::yield()) {
      const int seen = std::atomic_ref(counter).load();
      went_wrong = went_wrong || seen < last || seen > 4096;
      last = seen;
    }
  });
  tally(&counter, 4096);
  over = true;
  watcher.join();
  show("tally", counter, went_wrong.load());
}

int main(int argc, char **) {
  std::vector<int> heap(n, 1);
  heap[n / 2] = -1; // Only one, since each thread that fails may say so.
  if (argc > 1)
    count_down<0>(heap.data(), n);
  std::signal(SIGCHLD, [](int) { ++disturbances; });
  pthread_atfork([] { ++disturbances; }, nullptr, nullptr);

  // CHECK-COUNT-3: tuning count_down for cpu, from trials
  count_down_from_one<4>("heap", heap.data());
  count_down_from_one<5>(
      "shared",
      static_cast<int *>(mmap(nullptr, n * sizeof(int), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
  std::thread([] {
    int stack[n];
    count_down_from_one<6>("stack", stack);
  }).join();
  // CHECK: tuning tally for cpu, from trials
  watch_a_counter();

  cuke::tensor<int, 1> sum(5000), x(5000), wrong(7);
  x(1) = 1;
  // CHECK: tuning accumulate for cpu, from default
  try {
    accumulate(sum, wrong);
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
  // CHECK: tuning accumulate for cpu, from trials
  accumulate(sum, x);
  show("accumulate", std::vector(sum.begin(), sum.end()));
  show("unnoticed", disturbances.load(), wait(nullptr));

  // CHECK: tuning count_down for cpu, from trials: threads=1
  std::fflush(stdout);
  if (fork() == 0)
    count_down_from_one<7>("child", heap.data());
  wait(nullptr);

  // Callers at once, of which one tunes.
  std::vector<std::vector<int>> arrays(4, std::vector<int>(100, 3));
  {
    std::vector<std::jthread> callers;
    callers.reserve(arrays.size());
    for (std::vector<int> &own : arrays)
      callers.emplace_back([&own] { count_down<0>(own.data(), 100); });
  }
  show("callers", arrays);
}
