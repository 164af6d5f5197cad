// A 3x3 convolution layer in NCHW layout, with stride 1 and no padding.
// RUN: %right_on_sim
// RUN: %ran_on_sim
// RUN: %if cuda %{ %compiles_under_nvcc %}
#include "harness.h"
#include <vector>

[[cuke::kernel]] void conv2d(int batch, int channels, int filters, int height,
                             int width, const float *in, const float *weights,
                             float *out) {
  int out_height = height - 2, out_width = width - 2;
  for (int n = 0; n < batch; ++n)
    for (int f = 0; f < filters; ++f)
      for (int y = 0; y < out_height; ++y)
        for (int x = 0; x < out_width; ++x) {
          float sum = 0;
          for (int c = 0; c < channels; ++c)
            for (int dy = 0; dy < 3; ++dy)
              for (int dx = 0; dx < 3; ++dx)
                sum += in[((n * channels + c) * height + y + dy) * width + x +
                          dx] *
                       weights[((f * channels + c) * 3 + dy) * 3 + dx];
          out[((n * filters + f) * out_height + y) * out_width + x] = sum;
        }
}

int main(int argc, char **argv) {
  harness bench(argc, argv);
  const int batch = bench.size("batch", 3, 4, 64),
            channels = bench.size("channels", 5, 48, 48),
            filters = bench.size("filters", 7, 64, 64),
            height = bench.size("height", 29, 58, 58, 0.5),
            width = bench.size("width", 37, 58, 58, 0.5);
  random_numbers random;
  const auto in = random.reals(batch * channels * height * width),
             weights = random.reals(filters * channels * 9);
  std::vector<float> out(batch * filters * (height - 2) * (width - 2));
  bench.run(conv2d, batch, channels, filters, height, width, in, weights, out);
  bench.report({.bytes = 4.0 * (in.size() + weights.size() + out.size()),
                .flops = 18.0 * channels * out.size()},
               out);
}
