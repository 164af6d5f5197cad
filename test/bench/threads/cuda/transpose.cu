#include "peer.h"

constexpr int side = 32, rows_at_once = 8;

__global__ void transpose(int rows, int cols, const float *in, float *out) {
  __shared__ float tile[side][side + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * side, top = blockIdx.y * side;
  for (int k = 0; k < side; k += rows_at_once)
    if (top + y + k < rows && left + x < cols)
      tile[y + k][x] = in[(top + y + k) * cols + left + x];
  __syncthreads();
  for (int k = 0; k < side; k += rows_at_once)
    if (left + y + k < cols && top + x < rows)
      out[(left + y + k) * rows + top + x] = tile[x][y + k];
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int rows = bench.scalar<int>(0), cols = bench.scalar<int>(1);
  const float *in = bench.input<float>(2);
  float *out = bench.output();
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  bench.run(out, [&] {
    transpose<<<blocks, dim3(side, rows_at_once)>>>(rows, cols, in, out);
  });
}
