// An elementwise loop with a math function: the GELU activation.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so gelu.cpp -lcuke_rt
//
// The attribute is the only change. cuke splits the loop among threads, uses
// the widest vectors that the processor has, and calls a vector tanh. It checks
// at run time how x and y overlap, so they need no __restrict.
#include "measure.h"

[[cuke::kernel]] void gelu(int n, const float *x, float *y) {
  for (int i = 0; i < n; ++i) {
    const float inner = 0.7978846F * (x[i] + 0.044715F * x[i] * x[i] * x[i]);
    y[i] = 0.5F * x[i] * (1 + std::tanh(inner));
  }
}

int main() {
  constexpr int n = 1'000'000;
  const std::vector<float> x = random_floats(n);
  std::vector<float> y(n);
  print_time([&] { gelu(n, x.data(), y.data()); });
  print_checksum(y);
}
