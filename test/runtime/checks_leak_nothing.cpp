// What a thread keeps for checked launches ends with it, but not too early.
// RUN: %gxx -fsanitize=address %cuke_include %s %cuke_link -o %t
// RUN: %t
#include <cstdlib>
#include <cuke/abi.h>
#include <thread>

void enter_block() {
  const long long numbers[] = {0, 0, 32, 0, 1, 0, 1};
  cuke_rt_check(cuke_rt_enters, __FILE__, __LINE__, "", numbers);
}

struct launches_last {
  ~launches_last() { enter_block(); }
};

int main() {
  std::atexit(enter_block);
  for (int round = 0; round < 3; ++round)
    std::thread([] {
      thread_local const launches_last last;
      enter_block();
    }).join();
  enter_block();
}
