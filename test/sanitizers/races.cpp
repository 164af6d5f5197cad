// ThreadSanitizer sees no race between cuke's threads and their caller, with
// either OpenMP library, and still sees one between two callers.
// DEFINE: %{flags} = -g -O1 -fsanitize=thread
// DEFINE: %{check} = \
// DEFINE:   env OMP_NUM_THREADS=3 OMP_DYNAMIC=false CUKE_TRACE=1 %t 2>&1 \
// DEFINE:     | FileCheck %s --implicit-check-not=ThreadSanitizer && \
// DEFINE:   not env TSAN_OPTIONS=halt_on_error=1:$TSAN_OPTIONS %t shared 2>&1 \
// DEFINE:     | FileCheck %s --check-prefix=RACE
// RUN: %cuke_cxx %{flags} %s -o %t && %{check}
// RUN: cuke-rewrite --targets=cpu %s -o %t.cpp -- -std=c++20 %{flags}
// RUN: %gxx %{flags} %t.cpp %cuke_link -o %t && %{check}
// LLVM's library needs this option in any program.
// RUN: export TSAN_OPTIONS=ignore_noninstrumented_modules=1
// RUN: %cuke_cxx %{flags} -fopenmp -Wl,--no-as-needed %s -o %t && %{check}
// CHECK-COUNT-40: cuke: advance device=cpu launches=1
#include <thread>
#include <vector>

[[cuke::kernel]] long advance(std::vector<long> &x) {
  long total = 0;
  for (long &element : x) {
    total += element;
    // RACE: ThreadSanitizer: data race
    // RACE: races.cpp:[[@LINE+1]]
    element = element / 3 + 7;
  }
  return total;
}

int main(int count, char **) {
  std::vector<long> first(300'001), second(first);
  const auto work = [](std::vector<long> &x) {
    for (int step = 0; step < 20; ++step)
      x[step * 15'000] = advance(x) % 100;
  };
  std::thread other(work, std::ref(count > 1 ? first : second));
  work(first);
  other.join();
  return first != second;
}
