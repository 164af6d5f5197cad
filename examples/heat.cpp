// A stencil in a time loop: heat spreading over a square plate.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so heat.cpp -lcuke_rt
//
// Each step needs the one before, so the outer loop stays sequential, while the
// rows of a step go to threads and its columns to vector lanes. Add
// -fplugin-arg-cuke-report to see what became of each loop, and why.
#include "measure.h"
#include <utility>

[[cuke::kernel]] void diffuse(int n, int steps, float *now, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j) {
        const int at = i * n + j;
        const float around =
            now[at - n] + now[at - 1] + now[at + 1] + now[at + n];
        next[at] = now[at] + 0.2F * (around - 4 * now[at]);
      }
    std::swap(now, next);
  }
}

int main() {
  constexpr int n = 512;
  std::vector<float> plate = random_floats(n * n);
  std::vector<float> spare = plate;
  // After an even number of steps, the answer is back in `plate`.
  print_time([&] { diffuse(n, 50, plate.data(), spare.data()); });
  print_checksum(plate);
}
