#include "peer.h"

constexpr unsigned threads = 256;

__device__ int scan_block(int *sums, int value) {
  const unsigned me = threadIdx.x;
  sums[me] = value;
  for (unsigned reach = 1; reach < threads; reach *= 2) {
    __syncthreads();
    if (me >= reach)
      value += sums[me - reach];
    __syncthreads();
    sums[me] = value;
  }
  return value;
}

__global__ void scan_blocks(unsigned n, const int *x, int *y, int *totals) {
  __shared__ int sums[threads];
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  const int sum = scan_block(sums, i < n ? x[i] : 0);
  if (i < n)
    y[i] = sum;
  if (threadIdx.x == threads - 1)
    totals[blockIdx.x] = sum;
}

__global__ void scan_totals(unsigned blocks, int *totals) {
  __shared__ int sums[threads];
  int carry = 0;
  for (unsigned first = 0; first < blocks; first += threads) {
    const unsigned i = first + threadIdx.x;
    const int own = i < blocks ? totals[i] : 0;
    const int sum = scan_block(sums, own);
    if (i < blocks)
      totals[i] = carry + sum - own;
    __syncthreads();
    carry += sums[threads - 1];
    __syncthreads();
  }
}

__global__ void add_totals(unsigned n, const int *totals, int *y) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i < n)
    y[i] += totals[blockIdx.x];
}

int main(int argc, char **argv) {
  peer<int> bench(argc, argv);
  const unsigned n = bench.length<int>(0), blocks = (n + threads - 1) / threads;
  const int *x = bench.input<int>(0);
  int *y = bench.output(), *totals = bench.output();
  bench.run(y, [&] {
    scan_blocks<<<blocks, threads>>>(n, x, y, totals);
    scan_totals<<<1, threads>>>(blocks, totals);
    add_totals<<<blocks, threads>>>(n, totals, y);
  });
}
