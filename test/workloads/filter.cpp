// The elements above a threshold, in their order.
// RUN: %right_on_sim
// RUN: grep 'device=sim launches=[1-9]' %t.host
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] int filter(int n, const float *x, float threshold,
                            float *out) {
  int m = 0;
  for (int i = 0; i < n; ++i)
    if (x[i] > threshold)
      out[m++] = x[i];
  return m;
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int n = bench.size("n", 50'021, 20'000'000, 100'000'000, 1);
  random_numbers random;
  const auto x = random.reals(n);
  std::vector<float> out(n);
  const int kept = bench.run(filter, n, x, 0.25f, out);
  // All of `out` shows a write past the end, and the kept part a wrong count.
  bench.report({.bytes = 4.0 * (n + kept), .flops = 1.0 * n}, out,
               std::vector<float>(out.rend() - kept, out.rend()));
}
