#include "example.h"

#include "../../../examples/threads/convolution.cpp"

void measure(harness &bench) {
  const int height = bench.size("height", 53, 2000, 6000),
            width = bench.size("width", 71, 3000, 8000);
  random_numbers random;
  const auto weights = random.reals(taps * taps);
  const auto in = random.reals(height * width);
  std::vector<float> out(in.size());
  bench.run(convolution, height, width, weights, in, out);
  bench.report(
      {.bytes = 8.0 * in.size(), .flops = 2.0 * taps * taps * in.size()}, out);
}
