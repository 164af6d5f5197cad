#include "peer.h"
#include <mma.h>

namespace wmma = nvcuda::wmma;
constexpr int side = 16, warps = 4;

__global__ void tensor_core_matmul(int n, const half *a, const half *b,
                                   float *c) {
  const int col = blockIdx.x * side;
  const int row = (blockIdx.y * warps + threadIdx.y) * side;
  wmma::fragment<wmma::matrix_a, side, side, side, half, wmma::row_major>
      a_tile;
  wmma::fragment<wmma::matrix_b, side, side, side, half, wmma::col_major>
      b_tile;
  wmma::fragment<wmma::accumulator, side, side, side, float> sums;
  wmma::fill_fragment(sums, 0);
  for (int k = 0; k < n; k += side) {
    wmma::load_matrix_sync(a_tile, &a[row * n + k], n);
    wmma::load_matrix_sync(b_tile, &b[col * n + k], n);
    wmma::mma_sync(sums, a_tile, b_tile, sums);
  }
  wmma::store_matrix_sync(&c[row * n + col], sums, n, wmma::mem_row_major);
}

int main(int argc, char **argv) {
  peer<float> bench(argc, argv);
  const int n = bench.scalar<int>(0);
  const half *a = bench.input<half>(1), *b = bench.input<half>(2);
  float *c = bench.output();
  const dim3 blocks(n / side, n / (side * warps));
  bench.run(
      c, [&] { tensor_core_matmul<<<blocks, dim3(32, warps)>>>(n, a, b, c); });
}
