#include "peer.h"

constexpr int side = 16;

__global__ void tiled_matmul(int rows, int cols, int depth, const float *a,
                             const float *b, float *c) {
  __shared__ float a_tile[side][side], b_tile[side][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int col = blockIdx.x * side + x, row = blockIdx.y * side + y;
  float sum = 0;
  for (int first = 0; first < depth; first += side) {
    a_tile[y][x] =
        row < rows && first + x < depth ? a[row * depth + first + x] : 0;
    b_tile[y][x] =
        col < cols && first + y < depth ? b[(first + y) * cols + col] : 0;
    __syncthreads();
    for (int k = 0; k < side; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < rows && col < cols)
    c[row * cols + col] = sum;
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int rows = bench.scalar<int>(0), cols = bench.scalar<int>(1),
            depth = bench.scalar<int>(2);
  const float *a = bench.input<float>(3), *b = bench.input<float>(4);
  float *c = bench.output();
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  bench.run(c, [&] {
    tiled_matmul<<<blocks, dim3(side, side)>>>(rows, cols, depth, a, b, c);
  });
}
