// Without the plugin, threads pause on stacks of their own, which the
// sanitizers must be able to follow.
// DEFINE: %{build} = %gxx -O1 -g %cuke_include %s
// RUN: %{build} -fsanitize=address,undefined -fno-sanitize-recover -o %t.asan
// RUN: %t.asan 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: not %t.asan fixed 2>&1 | FileCheck %s --check-prefix=CAUGHT
// RUN: not %t.asan dynamic 2>&1 | FileCheck %s --check-prefix=CAUGHT
// RUN: %{build} -fsanitize=thread -o %t.tsan
// RUN: %t.tsan 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
#include "Inputs/check.h"
#include <memory>
#include <string_view>
#include <thread>

// The threads that wait when one throws must free what they hold.
[[cuke::kernel]] int sum_of_ranks(int threads, int thrower) {
  int sum = 0;
  launch(grid{3, threads}, [&](thread t) {
    auto parts = t.shared<int, 32>();
    const auto own = std::make_unique<int>(t.thread_rank());
    parts[t.warp()] = t.warp_sum(*own);
    t.sync();
    if (int(t.global_x()) == thrower)
      throw std::runtime_error("thrown by " + std::to_string(*own));
    if (t.warp_elect())
      std::atomic_ref(sum) += parts[t.warp()];
    t.sync();
  });
  return sum;
}

[[cuke::kernel]] void overrun(bool fixed) {
  launch(grid{1, 33, 32 * sizeof(int)}, [&](thread t) {
    int *const first =
        fixed ? t.shared<int, 32>().data() : t.dynamic_shared<int>().data();
    t.sync();
    // CAUGHT: AddressSanitizer: heap-buffer-overflow
    // CAUGHT: sanitizers.cpp:[[@LINE+1]]
    first[t.thread_idx.x] = 1;
  });
}

int main(int count, char **arguments) {
  if (count > 1)
    overrun(arguments[1] == std::string_view("fixed"));
  // CHECK: sums
  expect("sums", sum_of_ranks(70, -1) == 3 * 2415);
  try {
    sum_of_ranks(70, 110);
  } catch (const std::runtime_error &error) {
    // CHECK-NEXT: thrown by 40
    std::puts(error.what());
  }
  int other = 0;
  std::thread caller([&] { other = sum_of_ranks(40, -1); });
  const int own = sum_of_ranks(33, -1);
  caller.join();
  // CHECK-NEXT: two callers
  expect("two callers", own == 3 * 528 && other == 3 * 780);
}
