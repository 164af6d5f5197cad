// A failed assertion ends a block that waits at barriers, before the access
// that it guards. Oclgrind sees the faults of a kernel that has them.
// RUN: %opencl_cxx -O0 %cuke_include %s -o %t
// RUN: %on_pocl not --crash %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: %on_oclgrind %t assert > %t.log 2>&1 || true
// RUN: FileCheck %s --check-prefix=ASSERT --implicit-check-not=Invalid --implicit-check-not=divergence < %t.log
// ASSERT: Assertion `at[me] < 64' failed
// RUN: %on_oclgrind %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: data race at local memory
#include <cassert>
#include <cuke/cuke.h>
#include <string_view>
#include <vector>

[[cuke::kernel]] void permute(std::span<int> at) {
  cuke::launch({1, 64}, [&](cuke::thread t) {
    const unsigned me = t.thread_idx.x;
    auto copy = t.shared<int, 64>();
    assert(at[me] < 64);
    copy[at[me]] = me;
    t.sync();
    at[me] = copy[me];
  });
}

[[cuke::kernel]] void reverse(std::span<int> x) {
  cuke::launch({1, 64}, [&](cuke::thread t) {
    auto copy = t.shared<int, 64>();
    copy[t.thread_idx.x] = x[t.thread_idx.x];
    x[t.thread_idx.x] = copy[63 - t.thread_idx.x];
  });
}

int main(int, char **arguments) {
  std::vector<int> at(64);
  for (int i = 0; i < 64; ++i)
    at[i] = 63 - i;
  at[40] = 1 << 20;
  arguments[1] == std::string_view("race") ? reverse(at) : permute(at);
}
