// A 3x3 box blur in two passes through a temporary image, border left alone.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void blur(int height, int width, const float *in, float *out) {
  std::vector<float> across(height * width);
  for (int y = 0; y < height; ++y)
    for (int x = 1; x < width - 1; ++x)
      across[y * width + x] =
          (in[y * width + x - 1] + in[y * width + x] + in[y * width + x + 1]) /
          3;
  for (int y = 1; y < height - 1; ++y)
    for (int x = 1; x < width - 1; ++x)
      out[y * width + x] =
          (across[(y - 1) * width + x] + across[y * width + x] +
           across[(y + 1) * width + x]) /
          3;
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int height = bench.size("height", 131, 3000, 10'000, 0.5),
            width = bench.size("width", 203, 4000, 12'000, 0.5);
  random_numbers random;
  const auto in = random.reals(height * width);
  std::vector<float> out(in.size());
  bench.run(blur, height, width, in, out);
  const double pixels = height * width;
  bench.report(
      {.bytes = 8 * pixels, .flops = 6 * pixels, .local_bytes = 4 * pixels},
      out);
}
