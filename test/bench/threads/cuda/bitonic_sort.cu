#include "peer.h"

constexpr unsigned threads = 256, tile_size = 2 * threads;

__device__ void order_pair(int *keys, unsigned pair, unsigned gap,
                           bool rising) {
  const unsigned low = 2 * pair - (pair & (gap - 1));
  const int a = keys[low], b = keys[low + gap];
  if ((a > b) == rising) {
    keys[low] = b;
    keys[low + gap] = a;
  }
}

__device__ void merge_tile(int *tile, unsigned run, unsigned gap) {
  const unsigned pair = blockIdx.x * threads + threadIdx.x;
  for (; gap > 0; gap /= 2) {
    order_pair(tile, threadIdx.x, gap, (pair & run / 2) == 0);
    __syncthreads();
  }
}

__global__ void sort_tiles(const int *in, int *out) {
  __shared__ int tile[tile_size];
  const unsigned me = threadIdx.x, i = blockIdx.x * tile_size + me;
  tile[me] = in[i];
  tile[me + threads] = in[i + threads];
  __syncthreads();
  for (unsigned run = 2; run <= tile_size; run *= 2)
    merge_tile(tile, run, run / 2);
  out[i] = tile[me];
  out[i + threads] = tile[me + threads];
}

__global__ void wide_step(int *out, unsigned run, unsigned gap) {
  const unsigned pair = blockIdx.x * threads + threadIdx.x;
  order_pair(out, pair, gap, (pair & run / 2) == 0);
}

__global__ void merge_tiles(int *out, unsigned run) {
  __shared__ int tile[tile_size];
  const unsigned me = threadIdx.x, i = blockIdx.x * tile_size + me;
  tile[me] = out[i];
  tile[me + threads] = out[i + threads];
  __syncthreads();
  merge_tile(tile, run, threads);
  out[i] = tile[me];
  out[i + threads] = tile[me + threads];
}

int main(int argc, char **argv) {
  peer<int> bench(argc, argv);
  const unsigned n = bench.length<int>(0), blocks = n / tile_size;
  const int *in = bench.input<int>(0);
  int *out = bench.output();
  bench.run(out, [&] {
    sort_tiles<<<blocks, threads>>>(in, out);
    for (unsigned run = 2 * tile_size; run <= n; run *= 2) {
      for (unsigned gap = run / 2; gap >= tile_size; gap /= 2)
        wide_step<<<blocks, threads>>>(out, run, gap);
      merge_tiles<<<blocks, threads>>>(out, run);
    }
  });
}
