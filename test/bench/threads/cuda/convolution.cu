#include "peer.h"

constexpr int side = 16, radius = 2;
constexpr int taps = 2 * radius + 1, with_halo = side + 2 * radius;

__global__ void convolution(int height, int width, const float *weights,
                            const float *in, float *out) {
  __shared__ float tile[with_halo][with_halo];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * side, top = blockIdx.y * side;
  for (int i = y; i < with_halo; i += side)
    for (int j = x; j < with_halo; j += side) {
      const int row = top + i - radius, col = left + j - radius;
      const bool inside = row >= 0 && row < height && col >= 0 && col < width;
      tile[i][j] = inside ? in[row * width + col] : 0;
    }
  __syncthreads();
  if (top + y >= height || left + x >= width)
    return;
  float sum = 0;
  for (int i = 0; i < taps; ++i)
    for (int j = 0; j < taps; ++j)
      sum += weights[i * taps + j] * tile[y + i][x + j];
  out[(top + y) * width + left + x] = sum;
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int height = bench.scalar<int>(0), width = bench.scalar<int>(1);
  const float *weights = bench.input<float>(2), *in = bench.input<float>(3);
  float *out = bench.output();
  const dim3 blocks((width + side - 1) / side, (height + side - 1) / side);
  bench.run(out, [&] {
    convolution<<<blocks, dim3(side, side)>>>(height, width, weights, in, out);
  });
}
