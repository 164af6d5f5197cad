// The first CUDA exercise: a thread for each element of y = a x + y.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so saxpy.cpp -lcuke_rt
//
// The function is the launch wrapper, and the lambda is what CUDA calls the
// kernel. cuke works out which bytes a GPU needs, so there is no allocation or
// copy to write. On the CPU, the threads of a block become the lanes of
// vectors.
#include "../measure.h"
#include <cuke/cuke.h>

[[cuke::kernel]] void saxpy(int n, float a, const float *x, float *y) {
  cuke::launch(cuke::grid::covering(n, 256), [&](cuke::thread t) {
    const int i = t.block_idx.x * t.block_dim.x + t.thread_idx.x;
    if (i < n)
      y[i] = a * x[i] + y[i];
  });
}

int main() {
  constexpr int n = 100'000;
  const std::vector<float> x = random_floats(n);
  std::vector<float> y = random_floats(n);
  print_time([&] { saxpy(n, 1.5F, x.data(), y.data()); });
  print_checksum(y);
}
